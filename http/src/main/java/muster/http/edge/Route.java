package muster.http.edge;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One line of a port's route table.
 *
 * @param pattern a path in which {@code {name}} stands for one segment and {@code {name*}} for one or more
 * @param parameters the query parameters that the handler honours, besides those common to the port
 * @param rule who may use it. Every route declares one; until it does, it takes a management token.
 */
public record Route(
        Set<String> methods,
        String pattern,
        Set<String> parameters,
        Mode mode,
        Handler handler,
        @Nullable Rule rule) {
    /** Among a route's parameters, lets every other through. */
    public static final String ANY_PARAMETER = "*";

    @FunctionalInterface
    public interface Handler {
        CompletionStage<Reply> handle(Request request);
    }

    /** Where a handler runs, and what becomes of the body. */
    public enum Mode {
        /** On the thread that read the request, so it must hand any real work to a pool. */
        INLINE,
        /** On the port's pool. */
        POOLED,
        /** Inline, with the body left unread. */
        UPLOAD
    }

    public static Route get(String pattern, Handler handler) {
        return new Route(Set.of("GET"), pattern, Set.of(), Mode.INLINE, handler, null);
    }

    /** Nomad takes PUT and POST alike. */
    public static Route put(String pattern, Handler handler) {
        return new Route(Set.of("PUT", "POST"), pattern, Set.of(), Mode.POOLED, handler, null);
    }

    public static Route delete(String pattern, Handler handler) {
        return new Route(Set.of("DELETE"), pattern, Set.of(), Mode.POOLED, handler, null);
    }

    public static Route any(String pattern, Handler handler) {
        return new Route(
                Set.of("GET", "PUT", "POST", "DELETE"), pattern, Set.of(ANY_PARAMETER), Mode.POOLED, handler, null);
    }

    public Route taking(String... names) {
        Set<String> more = new TreeSet<>(parameters);
        more.addAll(List.of(names));
        return new Route(methods, pattern, more, mode, handler, rule);
    }

    public Route needs(Rule needed) {
        return new Route(methods, pattern, parameters, mode, handler, needed);
    }

    public Route handledBy(Handler other) {
        return new Route(methods, pattern, parameters, mode, other, rule);
    }

    /** The same route, at a path that starts so. */
    public Route under(String prefix) {
        return new Route(methods, prefix + pattern, parameters, mode, handler, rule);
    }

    public Route inline() {
        return new Route(methods, pattern, parameters, Mode.INLINE, handler, rule);
    }

    public Route pooled() {
        return new Route(methods, pattern, parameters, Mode.POOLED, handler, rule);
    }

    public Route uploading() {
        return new Route(methods, pattern, parameters, Mode.UPLOAD, handler, rule);
    }

    /** This route with a check that may throw before its handler runs. */
    public Route guardedBy(Consumer<Request> guard) {
        return handledBy(request -> {
            guard.accept(request);
            return handler.handle(request);
        });
    }
}
