package muster.http.edge;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/**
 * One line of a port's route table.
 *
 * @param pattern a path in which {@code {name}} stands for one segment and {@code {name*}} for one or more
 * @param parameters the query parameters that the handler honours, besides those common to the port
 */
public record Route(Set<String> methods, String pattern, Set<String> parameters, Mode mode, Handler handler) {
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
        return new Route(Set.of("GET"), pattern, Set.of(), Mode.INLINE, handler);
    }

    /** Nomad takes PUT and POST alike. */
    public static Route put(String pattern, Handler handler) {
        return new Route(Set.of("PUT", "POST"), pattern, Set.of(), Mode.POOLED, handler);
    }

    public static Route delete(String pattern, Handler handler) {
        return new Route(Set.of("DELETE"), pattern, Set.of(), Mode.POOLED, handler);
    }

    public static Route any(String pattern, Handler handler) {
        return new Route(Set.of("GET", "PUT", "POST", "DELETE"), pattern, Set.of(ANY_PARAMETER), Mode.POOLED, handler);
    }

    public Route taking(String... names) {
        Set<String> more = new TreeSet<>(parameters);
        more.addAll(List.of(names));
        return new Route(methods, pattern, more, mode, handler);
    }

    public Route inline() {
        return new Route(methods, pattern, parameters, Mode.INLINE, handler);
    }

    public Route pooled() {
        return new Route(methods, pattern, parameters, Mode.POOLED, handler);
    }

    public Route uploading() {
        return new Route(methods, pattern, parameters, Mode.UPLOAD, handler);
    }

    public Route handledBy(Handler other) {
        return new Route(methods, pattern, parameters, mode, other);
    }

    /** This route with a check that may throw before its handler runs. */
    public Route guardedBy(Consumer<Request> guard) {
        return new Route(methods, pattern, parameters, mode, request -> {
            guard.accept(request);
            return handler.handle(request);
        });
    }
}
