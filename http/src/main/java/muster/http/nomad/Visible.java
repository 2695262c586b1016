package muster.http.nomad;

import static muster.protocol.acl.Capability.READ_JOB;

import java.util.function.Predicate;
import muster.http.edge.Request;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.job.JobId;

/**
 * The namespaces that a list covers. A list of one namespace is the same for all who may read it, so only a list of
 * every namespace depends on who asks.
 *
 * @param namespace a name, or {@link Namespaces#ALL}
 */
public record Visible(String namespace, Permissions may, Capability capability) implements Predicate<String> {
    public static final Visible EVERYTHING = only(Namespaces.ALL);

    public static Visible only(String namespace) {
        return new Visible(namespace, Permissions.MANAGEMENT, READ_JOB);
    }

    /** What the request asks for, once its route's rule has let it in. */
    public static Visible of(Request request, Capability capability) {
        return Namespaces.meansAll(request) ? wherever(request.sight(), capability) : only(Namespaces.of(request));
    }

    public static Visible wherever(Permissions may, Capability capability) {
        return new Visible(Namespaces.ALL, may, capability);
    }

    public boolean spansNamespaces() {
        return namespace.equals(Namespaces.ALL);
    }

    @Override
    public boolean test(String candidate) {
        return spansNamespaces() ? may.inNamespace(candidate, capability) : namespace.equals(candidate);
    }

    public boolean shows(JobId job) {
        return test(job.namespace());
    }
}
