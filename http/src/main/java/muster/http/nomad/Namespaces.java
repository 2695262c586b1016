package muster.http.nomad;

import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import muster.http.edge.ApiException;
import muster.http.edge.Request;
import muster.protocol.job.JobId;
import muster.protocol.settings.Namespace;
import muster.protocol.view.ClusterState;

/** Reads the namespace that a request names. */
public final class Namespaces {
    public static final String ALL = "*";

    private static final Pattern NAME = Pattern.compile("[\\w-]{1,128}");

    private Namespaces() {}

    /** The namespace in which a request names one thing. It need not exist. */
    public static String of(Request request) {
        return named(request.parameters().text("namespace"));
    }

    public static boolean meansAll(Request request) {
        return request.parameters().text("namespace").equals(ALL);
    }

    public static JobId job(Request request) {
        return new JobId(of(request), request.path("job"));
    }

    /** The namespace that the body names, or else the request's. */
    public static String ofBody(Request request) {
        String name = request.json().text("Namespace");
        return name.isEmpty() ? of(request) : named(name);
    }

    /** That name, or the default one if no single one is named. A slash would make it pass for another's. */
    public static String named(String name) {
        if (name.isEmpty() || name.equals(ALL)) {
            return JobId.DEFAULT_NAMESPACE;
        }
        if (!NAME.matcher(name).matches()) {
            throw ApiException.badRequest("a namespace's name has 1 to 128 letters, digits, dashes and underscores");
        }
        return name;
    }

    /** For what is about to be put into a namespace. */
    public static Namespace existing(ClusterState state, String name) {
        Namespace namespace = state.settings().allNamespaces().get(name);
        if (namespace == null) {
            throw ApiException.badRequest("namespace \"%s\" does not exist".formatted(name));
        }
        return namespace;
    }

    /** The same, asking the leader only if this server does not know it, so that the usual write waits for no read. */
    public static CompletableFuture<Namespace> existing(Writes writes, Request request, String name) {
        Namespace known = writes.view().settings().allNamespaces().get(name);
        return known != null
                ? CompletableFuture.completedFuture(known)
                : writes.freshView(request).thenApply(fresh -> existing(fresh, name));
    }
}
