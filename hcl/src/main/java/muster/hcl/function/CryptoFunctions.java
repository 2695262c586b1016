package muster.hcl.function;

import at.favre.lib.crypto.bcrypt.BCrypt;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

final class CryptoFunctions {
    private static final int DEFAULT_BCRYPT_COST = 10;
    private static final int HIGHEST_BCRYPT_COST = 14;
    private static final int STEPS_PER_BCRYPT_ROUND = 100;
    private static final int LONGEST_PASSWORD = 72;

    private CryptoFunctions() {}

    static List<Builtin> all() {
        return List.of(
                hash("md5", "MD5"),
                hash("sha1", "SHA-1"),
                hash("sha256", "SHA-256"),
                hash("sha512", "SHA-512"),
                Builtin.between("bcrypt", 1, 2, CryptoFunctions::bcrypt),
                Builtin.of("rsadecrypt", 2, arguments -> Rsa.decrypt(arguments)),
                Builtin.of("uuidv4", 0, arguments -> Value.of(UUID.randomUUID().toString())),
                Builtin.text("uuidv5", CryptoFunctions::namedUuid));
    }

    private static Builtin hash(String name, String algorithm) {
        return Builtin.text(
                name, text -> HexFormat.of().formatHex(digest(algorithm).digest(EncodingFunctions.bytes(text))));
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    private static Value bcrypt(Arguments arguments) {
        byte[] password = EncodingFunctions.bytes(arguments.string(0));
        int asked = arguments.count() == 2 ? arguments.integer(1) : DEFAULT_BCRYPT_COST;
        int cost = asked < BCrypt.MIN_COST ? DEFAULT_BCRYPT_COST : asked;
        if (cost > HIGHEST_BCRYPT_COST) {
            throw new ValueException("The cost is beyond the limit of " + HIGHEST_BCRYPT_COST + ".");
        }
        if (password.length > LONGEST_PASSWORD) {
            throw new ValueException("The password is longer than " + LONGEST_PASSWORD + " bytes.");
        }
        arguments.budget().spend((long) STEPS_PER_BCRYPT_ROUND << cost);
        return Value.of(new String(BCrypt.withDefaults().hash(cost, password), StandardCharsets.US_ASCII));
    }

    private static String namedUuid(String namespace, String name) {
        MessageDigest sha1 = digest("SHA-1");
        sha1.update(namespaceBytes(namespace));
        ByteBuffer hash = ByteBuffer.wrap(sha1.digest(EncodingFunctions.bytes(name)));
        long versioned = (hash.getLong() & ~0xF000L) | 0x5000L;
        long withVariant = (hash.getLong() & ~(3L << 62)) | (1L << 63);
        return new UUID(versioned, withVariant).toString();
    }

    private static byte[] namespaceBytes(String namespace) {
        String uuid = switch (namespace) {
            case "dns" -> "6ba7b810-9dad-11d1-80b4-00c04fd430c8";
            case "url" -> "6ba7b811-9dad-11d1-80b4-00c04fd430c8";
            case "oid" -> "6ba7b812-9dad-11d1-80b4-00c04fd430c8";
            case "x500" -> "6ba7b814-9dad-11d1-80b4-00c04fd430c8";
            default -> namespace;
        };
        String digits = uuid.replaceAll("^urn:uuid:|[-{}]", "");
        if (digits.length() != 32 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
            throw new ValueException("The namespace must be dns, url, oid, x500 or a UUID.");
        }
        return HexFormat.of().parseHex(digits);
    }
}
