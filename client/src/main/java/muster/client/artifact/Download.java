package muster.client.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.HttpCall;
import muster.client.discovery.run.HttpSyntax;
import muster.client.discovery.run.Tls;
import muster.protocol.spec.task.ArtifactSource;
import muster.protocol.spec.task.Checksum;
import org.jspecify.annotations.Nullable;

/** Fetches files over HTTP, with one artifact's headers. */
record Download(SortedMap<String, String> headers, boolean insecure, Attempt attempt) {
    private static final int MOST_LIST_BYTES = 4 << 20;
    private static final Pattern GNU_LINE = Pattern.compile("(?<hex>\\p{XDigit}++)(?:\\s++\\*?(?<name>.++))?");
    private static final Pattern BSD_LINE = Pattern.compile("\\w++ ?\\((?<name>.+)\\) ?= ?(?<hex>\\p{XDigit}++)");

    /** Saves the file and checks it against the source's checksum, if there is one. */
    void save(ArtifactSource source, Path file, Quota quota) throws IOException {
        Checksum expected = expected(source);
        get(source.url(), (length, body) -> {
            quota.check(length);
            quota.save(body, file);
        });
        if (expected != null) {
            String actual = digest(file, expected);
            if (!actual.equals(expected.hex())) {
                throw new IOException("its checksum is %s:%s, and %s was expected"
                        .formatted(expected.kind(), actual, expected.hex()));
            }
        }
    }

    /** The last part of the URL's path, which is empty if that ends in a slash. */
    static String fileName(String url) throws IOException {
        String path = HttpSyntax.url(escaped(url)).getPath();
        return URLDecoder.decode(path.substring(path.lastIndexOf('/') + 1).replace("+", "%2B"), UTF_8);
    }

    /** People write spaces and the like in URLs, and servers take them escaped. */
    private static String escaped(String url) {
        return Pattern.compile("[ \"<>\\\\^`{|}]")
                .matcher(url)
                .replaceAll(sign -> "%%%02X".formatted((int) sign.group().charAt(0)));
    }

    private void get(String url, HttpCall.Sink sink) throws IOException {
        SortedMap<String, List<String>> sent = new TreeMap<>();
        for (Map.Entry<String, String> header : headers.entrySet()) {
            if (!header.getKey().matches("[\\w!#$%&'*+.^`|~-]+")
                    || !header.getValue().matches("[^\\r\\n\\x00]*")) {
                throw new IOException(
                        "the header \"%s\" has a character that HTTP does not allow".formatted(header.getKey()));
            }
            sent.put(header.getKey(), List.of(header.getValue()));
        }
        HttpCall.Response response = new HttpCall(escaped(url), "GET", sent, new Tls("", insecure), true)
                .download(Map.of("User-Agent", "Muster"), new Proxies(System.getenv()), attempt, sink);
        if (!response.succeeded()) {
            throw new IOException("the server answered " + response.statusLine());
        }
    }

    private @Nullable Checksum expected(ArtifactSource source) throws IOException {
        String written = source.option("checksum").strip();
        if (!written.startsWith(Checksum.LISTED)) {
            return written.isEmpty() ? null : Checksum.parse(written);
        }
        String listUrl = written.substring(Checksum.LISTED.length());
        boolean sameHost = HttpSyntax.url(escaped(listUrl))
                .getHost()
                .equalsIgnoreCase(HttpSyntax.url(escaped(source.url())).getHost());
        ByteArrayOutputStream list = new ByteArrayOutputStream();
        try {
            (sameHost ? this : new Download(new TreeMap<>(), insecure, attempt))
                    .get(listUrl, (length, body) -> list.writeBytes(body.readNBytes(MOST_LIST_BYTES)));
        } catch (IOException e) {
            throw new IOException("cannot fetch its checksum file: " + attempt.explain(e), e);
        }
        return listed(list.toString(UTF_8), fileName(source.url()));
    }

    /** From the output of {@code sha256sum} or its like, in GNU's form or BSD's, or from a file of only the digits. */
    private static Checksum listed(String list, String fileName) throws IOException {
        for (String line : list.replace("\uFEFF", "").lines().map(String::strip).toList()) {
            for (Matcher form : List.of(GNU_LINE.matcher(line), BSD_LINE.matcher(line))) {
                if (form.matches()
                        && ("/" + requireNonNullElse(form.group("name"), fileName)).endsWith("/" + fileName)) {
                    return Checksum.parse(form.group("hex"));
                }
            }
        }
        throw new IOException("its checksum file does not list " + fileName);
    }

    private static String digest(Path file, Checksum kind) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            MessageDigest digest = MessageDigest.getInstance(kind.algorithm());
            new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IOException("this JVM has no " + kind.algorithm(), e);
        }
    }
}
