package muster.client.template.function;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import muster.client.template.language.Library;
import muster.client.template.value.Dict;
import muster.client.template.value.Function;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;

/** Sprig's functions for paths and URLs. They work on the text, and touch no file. */
final class SprigPaths {
    private SprigPaths() {}

    static void addTo(Library library) {
        both(library, "Base", path -> {
            String name = TextFunctions.trim(path, "/");
            return path.isEmpty() ? "." : name.isEmpty() ? "/" : name.substring(name.lastIndexOf('/') + 1);
        });
        both(library, "Dir", path -> clean(path.substring(0, path.lastIndexOf('/') + 1)));
        both(
                library,
                "Ext",
                path -> path.lastIndexOf('.') > path.lastIndexOf('/') ? path.substring(path.lastIndexOf('.')) : "");
        both(library, "Clean", SprigPaths::clean);
        both(library, "IsAbs", path -> path.startsWith("/"));
        library.add("sprig_urlParse", 1, call -> parse(call.text(0)));
        library.add("sprig_urlJoin", 1, call -> join(call.dict(0)));
    }

    /** On Linux, the functions for the system's paths are those for slashes. */
    private static void both(Library library, String name, java.util.function.Function<String, Object> body) {
        Function function = Function.of(1, call -> body.apply(call.text(0)));
        library.add("sprig_" + Character.toLowerCase(name.charAt(0)) + name.substring(1), function);
        library.add("sprig_os" + name, function);
    }

    private static String clean(String path) {
        boolean rooted = path.startsWith("/");
        Deque<String> steps = new ArrayDeque<>();
        for (String step : TextFunctions.split(path, "/", -1)) {
            if (step.equals("..")
                    && (rooted || (!steps.isEmpty() && !steps.getLast().equals("..")))) {
                steps.pollLast();
            } else if (!step.isEmpty() && !step.equals(".")) {
                steps.addLast(step);
            }
        }
        return rooted ? "/" + String.join("/", steps) : steps.isEmpty() ? "." : String.join("/", steps);
    }

    private static Dict parse(String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new ValueException("the text is no URL: " + e.getReason());
        }
        // From the authority, since the JDK sees no host in a name with an underscore.
        String authority = requireNonNullElse(url.getRawAuthority(), "");
        String host = authority.substring(authority.lastIndexOf('@') + 1);
        return new Dict()
                .put("scheme", requireNonNullElse(url.getScheme(), ""))
                .put("userinfo", authority.substring(0, Math.max(0, authority.lastIndexOf('@'))))
                .put("host", host)
                .put("hostname", host.replaceFirst(":\\d*$", "").replaceAll("[\\[\\]]", ""))
                .put("path", requireNonNullElse(url.getPath(), ""))
                .put("query", requireNonNullElse(url.getRawQuery(), ""))
                .put("opaque", url.isOpaque() ? url.getRawSchemeSpecificPart() : "")
                .put("fragment", requireNonNullElse(url.getFragment(), ""));
    }

    private static String join(Dict parts) {
        String authority = part(parts, "", "userinfo", "@") + part(parts, "", "host", "");
        String path = part(parts, "", "path", "");
        try {
            String rooted = authority.isEmpty() || path.isEmpty() || path.startsWith("/") ? path : "/" + path;
            return part(parts, "", "scheme", ":")
                    + part(parts, "", "opaque", "")
                    + (authority.isEmpty() ? "" : "//" + authority)
                    + new URI(null, null, rooted, null).toASCIIString()
                    + part(parts, "?", "query", "")
                    + part(parts, "#", "fragment", "");
        } catch (URISyntaxException e) {
            throw new ValueException("the path is unfit for a URL: " + e.getReason());
        }
    }

    private static String part(Dict parts, String before, String name, String after) {
        return Values.isTrue(parts.get(name)) ? before + Values.text(parts.get(name)) + after : "";
    }
}
