package muster.client.driver.docker.image;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reference to an image.
 *
 * @param version a tag or a digest
 */
public record ImageName(String repository, String version) {
    static final String HUB = "docker.io";

    private static final Pattern REFERENCE = Pattern.compile("(?:https?://|docker://)?"
            + "(?<repository>(?:(?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9a-fA-F:]+])(?::[0-9]+)?/)?"
            + "[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)"
            + "(?::(?<tag>\\w[\\w.-]{0,127}))?(?:@(?<digest>[a-z0-9]+:[0-9a-f]{32,}))?");
    private static final int LONGEST = 600;

    /** Throws {@link IllegalArgumentException} for what is no reference. A digest counts for more than a tag. */
    public static ImageName parse(String written) {
        Matcher parts = REFERENCE.matcher(written);
        if (written.length() > LONGEST || !parts.matches()) {
            throw new IllegalArgumentException("image \"" + written
                    + "\" is not of the form [registry/]name[:tag][@digest], with a lower-case name");
        }
        String tag = parts.group("tag") == null ? "latest" : parts.group("tag");
        return new ImageName(parts.group("repository"), parts.group("digest") == null ? tag : parts.group("digest"));
    }

    /** Whether a copy on the node may be out of date. */
    boolean moves() {
        return version.equals("latest");
    }

    String registry() {
        String[] parts = repository.split("/", 2);
        return parts.length == 2 && parts[0].matches("localhost|.*[.:].*") ? registryAt(parts[0]) : HUB;
    }

    /** The registry that an address in a Docker {@code config.json} stands for. */
    static String registryAt(String address) {
        String host = address.replaceFirst("^https?://", "").split("/", 2)[0];
        return host.matches("(index|registry-1)\\.docker\\.io") ? HUB : host;
    }

    @Override
    public String toString() {
        return repository + (version.contains(":") ? "@" : ":") + version;
    }
}
