package muster.http.ui;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Body;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import org.apache.pekko.http.javadsl.model.ContentType;
import org.apache.pekko.http.javadsl.model.ContentTypes;
import org.jspecify.annotations.Nullable;

/** The web UI's files, from the class path. They hold nothing about the cluster, so they need no token. */
public final class UiFiles {
    private static final String FOLDER = "/muster/http/ui/";
    private static final String PAGE = "index.html";

    /** No dot but the extension's, so no name leads out of the folder. */
    private static final Pattern ASSET = Pattern.compile("[a-z][a-z/-]{0,80}\\.(js|css|svg)");

    private static final Pattern IMPORT_MAP =
            Pattern.compile("<script type=\"importmap\">(.*?)</script>", Pattern.DOTALL);

    /** The versions are those in pom.xml. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "lib/preact.js", "/META-INF/resources/webjars/preact/10.28.0/dist/preact.module.js",
            "lib/hooks.js", "/META-INF/resources/webjars/preact/10.28.0/hooks/dist/hooks.module.js",
            "lib/htm.js", "/META-INF/resources/_static/htm/3.1.1/dist/htm.module.js");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=UTF-8",
            "js", "text/javascript; charset=UTF-8",
            "css", "text/css; charset=UTF-8",
            "svg", "image/svg+xml");

    private record File(ContentType type, Body body, String tag, String policy) {}

    /** Holds only files that exist. */
    private final Map<String, File> loaded = new ConcurrentHashMap<>();

    public List<Route> routes() {
        Route.Handler page = request -> serve(request, PAGE).now();
        return Stream.of(
                        Route.get(
                                "/",
                                request -> Reply.empty()
                                        .withStatus(307)
                                        .with("Location", "/ui/")
                                        .now()),
                        Route.get("/ui", page),
                        Route.get("/ui/{page*}", page),
                        Route.get(
                                "/ui/assets/{name*}", request -> asset(request).now()))
                .map(route -> route.pooled().taking(Route.ANY_PARAMETER).needs(Rule.OPEN))
                .toList();
    }

    private Reply asset(Request request) {
        String name = request.path("name");
        if (!ASSET.matcher(name).matches() || name.contains("//")) {
            throw ApiException.notFound("file not found");
        }
        return serve(request, name);
    }

    /** A browser asks each time whether its copy is still good, so an upgrade shows at the next load. */
    private Reply serve(Request request, String name) {
        File file = ApiException.found(loaded.computeIfAbsent(name, UiFiles::load), "file");
        Reply reply = request.header("If-None-Match").contains(file.tag())
                ? Reply.empty().withStatus(304)
                : Reply.of(200, file.type(), file.body());
        return reply.with("ETag", "W/" + file.tag())
                .with("Cache-Control", "no-cache")
                .with("Content-Security-Policy", file.policy())
                .with("X-Content-Type-Options", "nosniff")
                .with("Referrer-Policy", "no-referrer");
    }

    private static @Nullable File load(String name) {
        try (InputStream in = UiFiles.class.getResourceAsStream(LIBRARIES.getOrDefault(name, FOLDER + name))) {
            if (in == null) {
                return null;
            }
            Body body = Body.owning(in.readAllBytes());
            return new File(
                    ContentTypes.parse(TYPES.get(name.substring(name.lastIndexOf('.') + 1))),
                    body,
                    "\"%x\"".formatted(body.fingerprint()),
                    policy(name.equals(PAGE) ? body.bytes().utf8String() : ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An import map must be inline, so it is allowed by its hash. Trusted types forbid turning any text into markup. */
    private static String policy(String html) {
        Matcher importMap = IMPORT_MAP.matcher(html);
        String inline = importMap.find() ? " 'sha256-" + sha256(importMap.group(1)) + "'" : "";
        return "default-src 'none'; script-src 'self'" + inline
                + "; style-src 'self'; img-src 'self'; connect-src 'self'; "
                + "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
