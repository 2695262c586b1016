package muster.http.nomad.search;

import static java.util.Objects.requireNonNull;
import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.LIST_JOBS;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.Request;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Visible;
import muster.http.nomad.job.ScalingPolicies;
import muster.http.nomad.node.NodePools;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.job.Job;
import muster.protocol.job.JobId;
import muster.protocol.row.Ranges;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** What one caller can find in a state, kind by kind. */
record Searchable(ClusterState state, Permissions may, Visible visible) {
    /** The keys of a driver's configuration that are searched, and what their matches are listed as. */
    private static final SortedMap<String, String> CONFIG_KINDS =
            TreePMap.from(Map.of("image", "images", "command", "commands", "class", "classes"));

    /** @param scope what leads to it, outermost first */
    record Named(String kind, String name, List<String> scope) {}

    static Searchable of(Request request, Permissions may, ClusterState state) {
        return new Searchable(
                state, may, Visible.only(Namespaces.meansAll(request) ? Namespaces.ALL : Namespaces.of(request)));
    }

    /** Whether the caller could be shown anything of this kind. */
    boolean covers(String context) {
        return switch (context) {
            case "nodes" -> may.allows(Realm.NODE, READ);
            case "node_pools" -> may.allowsSome(Realm.NODE_POOL, READ);
            case "plugins" -> may.allows(Realm.PLUGIN, LIST);
            case "vars" ->
                visible.spansNamespaces()
                        ? may.allowsSome(Realm.VARIABLES, LIST)
                        : may.onSomeVariable(visible.namespace(), LIST);
            case "namespaces" ->
                state.settings().allNamespaces().keySet().stream().anyMatch(may::seesNamespace);
            default ->
                visible.spansNamespaces()
                        ? may.allowsSome(Realm.NAMESPACE, READ_JOB) || may.allowsSome(Realm.NAMESPACE, LIST_JOBS)
                        : Rules.holdsAny(may, visible.namespace(), READ_JOB, LIST_JOBS);
        };
    }

    Stream<String> idsStarting(String context, String prefix) {
        return switch (context) {
            case "jobs" -> jobs(prefix).map(job -> job.id().id());
            case "allocs" -> owned(state.nodes().allocations(), prefix, Rules.Owner.ALLOCATION);
            case "evals" -> owned(state.jobs().evaluations(), prefix, Rules.Owner.EVALUATION);
            case "deployment" -> owned(state.jobs().deployments(), prefix, Rules.Owner.DEPLOYMENT);
            case "nodes" -> keys(state.nodes().entities(), prefix);
            case "node_pools" ->
                keys(NodePools.all(state), prefix).filter(name -> may.allows(Realm.NODE_POOL, name, READ));
            case "namespaces" -> keys(state.settings().allNamespaces(), prefix).filter(may::seesNamespace);
            case "vars" -> variables(prefix).map(Variable::path);
            case "scaling_policy" -> ScalingPolicies.idsIn(state, this::reads).filter(id -> id.startsWith(prefix));
            default -> Stream.empty();
        };
    }

    /** What has no name is matched by the start of its identifier. */
    Stream<Named> names(String context, String text) {
        return switch (context) {
            case "jobs" ->
                jobs("").flatMap(job -> namesIn(requireNonNull(job.current()).spec()));
            case "allocs" ->
                state.nodes().entities().values().stream()
                        .flatMap(node -> node.allocations().values().stream())
                        .filter(allocation -> reads(allocation.job()))
                        .map(allocation -> new Named(
                                context,
                                allocation.name(),
                                List.of(allocation.job().namespace(), allocation.id())));
            case "nodes" ->
                state.nodes().entities().values().stream()
                        .map(node -> new Named(context, node.info().name(), List.of(node.id())));
            case "vars" ->
                variables("").map(each -> new Named(context, each.path(), List.of(each.namespace(), each.path())));
            case "evals", "deployment", "scaling_policy" ->
                idsStarting(context, text).map(id -> new Named(context, id, List.of()));
            default -> idsStarting(context, "").map(name -> new Named(context, name, List.of()));
        };
    }

    private boolean reads(JobId job) {
        return visible.shows(job) && may.inNamespace(job.namespace(), READ_JOB);
    }

    private String keyPrefix(String prefix) {
        return visible.spansNamespaces() ? "" : visible.namespace() + "/" + prefix;
    }

    private Stream<Job> jobs(String prefix) {
        return state.jobsStartingWith(keyPrefix(prefix))
                .filter(job -> job.id().id().startsWith(prefix)
                        && Rules.holdsAny(may, job.id().namespace(), READ_JOB, LIST_JOBS));
    }

    private Stream<Variable> variables(String prefix) {
        return Ranges.startingWith(state.variables(), keyPrefix(prefix)).values().stream()
                .filter(each -> each.path().startsWith(prefix) && may.onVariable(each.namespace(), each.path(), LIST));
    }

    private <V> Stream<String> owned(PSortedMap<String, V> map, String prefix, Rules.Owner owner) {
        return keys(map, prefix).filter(id -> reads(owner.of(state, id).orElseThrow()));
    }

    private static <V> Stream<String> keys(PSortedMap<String, V> map, String prefix) {
        return Ranges.startingWith(map, prefix).keySet().stream();
    }

    private Stream<Named> namesIn(JobSpec job) {
        List<String> inJob = List.of(job.namespace(), job.id());
        Stream.Builder<Named> names = Stream.<Named>builder().add(new Named("jobs", job.name(), inJob));
        for (GroupSpec group : reads(JobId.of(job)) ? job.groups() : List.<GroupSpec>of()) {
            names.add(new Named("groups", group.name(), inJob));
            List<String> inGroup = List.of(job.namespace(), job.id(), group.name());
            group.services().forEach(service -> names.add(new Named("services", service.name(), inGroup)));
            for (TaskSpec task : group.tasks()) {
                names.add(new Named("tasks", task.name(), inGroup));
                List<String> inTask = List.of(job.namespace(), job.id(), group.name(), task.name());
                task.services().forEach(service -> names.add(new Named("services", service.name(), inTask)));
                CONFIG_KINDS.forEach((key, kind) -> {
                    if (task.config().get(key) instanceof ConfigValue.Text text) {
                        names.add(new Named(kind, text.value(), inTask));
                    }
                });
            }
        }
        return names.build();
    }
}
