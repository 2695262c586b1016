package muster.protocol.spec.task;

import java.util.Locale;
import java.util.Map;

/**
 * The digest that an artifact must have.
 *
 * @param kind md5, sha1, sha256 or sha512
 */
public record Checksum(String kind, String hex) {
    /** Before the URL of a file that lists checksums. */
    public static final String LISTED = "file:";

    private static final Map<String, Integer> DIGITS = Map.of("md5", 32, "sha1", 40, "sha256", 64, "sha512", 128);

    /** Reads {@code kind:hex}, or bare hex whose length tells the kind. Throws {@link IllegalArgumentException}. */
    public static Checksum parse(String text) {
        String lower = text.strip().toLowerCase(Locale.ROOT);
        String hex = lower.substring(lower.indexOf(':') + 1);
        String named = lower.substring(0, Math.max(0, lower.indexOf(':')));
        return DIGITS.entrySet().stream()
                .filter(kind -> kind.getValue() == hex.length() && hex.matches("\\p{XDigit}+"))
                .filter(kind -> named.isEmpty() || kind.getKey().equals(named))
                .map(kind -> new Checksum(kind.getKey(), hex))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "a checksum is md5:, sha1:, sha256: or sha512: and 32, 40, 64 or 128 hex digits, or file: and a URL"));
    }

    /** The JDK's name for the kind. */
    public String algorithm() {
        return kind.toUpperCase(Locale.ROOT).replace("SHA", "SHA-");
    }
}
