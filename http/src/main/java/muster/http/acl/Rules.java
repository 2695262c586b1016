package muster.http.acl;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import muster.http.edge.Rule;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Visible;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.allocation.Allocation;
import muster.protocol.deployment.Deployment;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.job.JobId;
import muster.protocol.view.ClusterState;

/** The rules that routes share. */
public final class Rules {
    public static final Rule MANAGEMENT = ask -> ask.may().isManagement();

    /** No token or a valid one, for a route whose answer holds only what the caller may see. */
    public static final Rule FILTERED = ask -> true;

    public static final Rule NODE_READ = on(Realm.NODE, READ);
    public static final Rule NODE_WRITE = on(Realm.NODE, WRITE);
    public static final Rule AGENT_READ = on(Realm.AGENT, READ);
    public static final Rule AGENT_WRITE = on(Realm.AGENT, WRITE);
    public static final Rule OPERATOR_READ = on(Realm.OPERATOR, READ);
    public static final Rule OPERATOR_WRITE = on(Realm.OPERATOR, WRITE);

    /** Finds the job to which something belongs. */
    @FunctionalInterface
    public interface Owner {
        Owner ALLOCATION =
                (state, id) -> Optional.ofNullable(state.allocation(id)).map(Allocation::job);
        Owner EVALUATION =
                (state, id) -> Optional.ofNullable(state.evaluation(id)).map(Evaluation::job);
        Owner DEPLOYMENT =
                (state, id) -> Optional.ofNullable(state.deployment(id)).map(Deployment::job);

        Optional<JobId> of(ClusterState state, String id);
    }

    private Rules() {}

    /** For a realm as a whole. */
    public static Rule on(Realm realm, Capability capability) {
        return ask -> ask.may().allows(realm, capability);
    }

    /** For the thing that a variable of the route's path names. */
    public static Rule on(Realm realm, String variable, Capability capability) {
        return ask -> ask.may().allows(realm, ask.request().path(variable), capability);
    }

    /** For a route that narrows its answer, or checks again once it knows the name. */
    public static Rule onSome(Realm realm, Capability... anyOf) {
        return ask -> Stream.of(anyOf).anyMatch(capability -> ask.may().allowsSome(realm, capability));
    }

    /** In the namespace that the request names. */
    public static Rule inNamespace(Capability... anyOf) {
        return ask -> holdsAny(ask.may(), Namespaces.of(ask.request()), anyOf);
    }

    /** The same for a list, which may also be asked of every namespace and is then narrowed by {@link Visible}. */
    public static Rule listing(Capability capability) {
        Rule inOne = inNamespace(capability);
        return ask -> Namespaces.meansAll(ask.request())
                ? ask.may().allowsSome(Realm.NAMESPACE, capability)
                : inOne.allows(ask);
    }

    /** In the namespace of the thing whose identifier is the path's {@code id}, whichever the request names. */
    public static Rule of(Owner owner, Capability... anyOf) {
        return ask ->
                inNamespaceOf(ask, owner, ask.request().path("id"), namespace -> holdsAny(ask.may(), namespace, anyOf));
    }

    /** What does not exist is refused like what is hidden, unless nothing could be hidden from this caller. */
    public static boolean inNamespaceOf(Rule.Inquiry ask, Owner owner, String id, Predicate<String> permitted) {
        Optional<JobId> job = owner.of(ask.state(), id);
        if (job.isPresent()) {
            return permitted.test(job.get().namespace());
        }
        return ask.provisional()
                ? !ask.may().equals(Permissions.NONE)
                : ask.state().settings().allNamespaces().keySet().stream().allMatch(permitted);
    }

    public static boolean holdsAny(Permissions may, String namespace, Capability... anyOf) {
        for (Capability capability : anyOf) {
            if (may.inNamespace(namespace, capability)) {
                return true;
            }
        }
        return false;
    }
}
