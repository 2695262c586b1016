package muster.protocol.spec.task;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An artifact's source and options, taken apart. The syntax is go-getter's: {@code [git::]URL[//folder][?options]}.
 *
 * @param url without the options that are meant for Muster
 * @param folder the part of a repository or an archive that is wanted, or empty for all
 * @param options those of {@link #HTTP_OPTIONS} or {@link #GIT_OPTIONS} that are given
 */
public record ArtifactSource(boolean git, String url, String folder, Map<String, String> options) {
    private static final List<String> HTTP_OPTIONS = List.of("checksum", "archive", "filename");
    private static final List<String> GIT_OPTIONS = List.of("ref", "depth", "sshkey");
    private static final Pattern FORCED = Pattern.compile("([A-Za-z0-9]++)::(.++)");
    private static final Pattern HOSTED = Pattern.compile(
            "((?:github\\.com|gitlab\\.com|bitbucket\\.org)/[^/?]++/[^/?]+?)(?:\\.git)?(?:/++([^?]*+))?(\\?.*+)?");
    private static final Pattern SCP_LIKE = Pattern.compile("[\\w.-]++@[\\w.-]++:.++");
    private static final Pattern PARTS =
            Pattern.compile("((?:[A-Za-z0-9]++://)?+[^?#]*?)(?://([^?#]*+))?(?:\\?([^#]*+))?(?:#.*+)?");

    /** Throws an {@link IllegalArgumentException} that says what Muster cannot fetch, and quotes no credentials. */
    public static ArtifactSource parse(String source, Map<String, String> given) {
        Matcher forced = FORCED.matcher(source.strip());
        String getter = forced.matches() ? forced.group(1) : "";
        String rest = getter.isEmpty() ? source.strip() : forced.group(2);
        Matcher hosted = HOSTED.matcher(rest);
        if (hosted.matches()) {
            rest = "https://%s.git//%s%s"
                    .formatted(
                            hosted.group(1),
                            requireNonNullElse(hosted.group(2), ""),
                            requireNonNullElse(hosted.group(3), ""));
        }
        boolean git = getter.equals("git")
                || hosted.matches()
                || SCP_LIKE.matcher(rest).matches()
                || rest.startsWith("git://");
        Matcher parts = PARTS.matcher(rest);
        if (!getter.matches("|git|https?") || !parts.matches() || (!git && !rest.matches("(?i)https?://.+"))) {
            throw new IllegalArgumentException("Muster fetches artifacts only from http://, https:// and git:: sources"
                    + (getter.matches("|git|https?") ? "" : ", not from " + getter + "::"));
        }
        Map<String, String> options = new TreeMap<>();
        List<String> query = new ArrayList<>();
        for (String pair : requireNonNullElse(parts.group(3), "").split("&", -1)) {
            String name = pair.split("=", 2)[0];
            if (HTTP_OPTIONS.contains(name) || (git && GIT_OPTIONS.contains(name))) {
                options.put(name, URLDecoder.decode(pair.substring(Math.min(pair.length(), name.length() + 1)), UTF_8));
            } else if (!pair.isEmpty() && !given.containsKey(name)) {
                query.add(pair);
            }
        }
        given.forEach((name, value) -> {
            if (git || HTTP_OPTIONS.contains(name)) {
                options.put(name, value);
            } else {
                query.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
            }
        });
        options.values().removeIf(String::isEmpty);
        for (String name : options.keySet()) {
            if (git && !GIT_OPTIONS.contains(name)) {
                throw new IllegalArgumentException(
                        "a git source has no option \"%s\", only %s".formatted(name, String.join(", ", GIT_OPTIONS)));
            }
        }
        String url = parts.group(1) + (query.isEmpty() ? "" : "?" + String.join("&", query));
        return new ArtifactSource(git, url, requireNonNullElse(parts.group(2), ""), options);
    }

    public String option(String name) {
        return options.getOrDefault(name, "");
    }

    /** A source without credentials or query, for events and logs. */
    public static String shown(String source) {
        return source.replaceFirst("[?#].*", "").replaceFirst("//[^/]*@", "//");
    }

    @Override
    public String toString() {
        return shown(url);
    }
}
