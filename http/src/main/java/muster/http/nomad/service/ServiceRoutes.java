package muster.http.nomad.service;

import static muster.protocol.acl.Capability.DELETE_SERVICE_REGISTRATION;
import static muster.protocol.acl.Capability.READ_JOB;
import static muster.protocol.acl.Capability.SUBMIT_JOB;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.http.acl.Rules;
import muster.http.edge.ApiException;
import muster.http.edge.Parameters;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Json;
import muster.http.nomad.Namespaces;
import muster.http.nomad.Reads;
import muster.http.nomad.Stamps;
import muster.http.nomad.Visible;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Lookup;
import muster.http.query.Query;
import muster.protocol.allocation.Allocation;
import muster.protocol.catalog.JobService;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobId;
import muster.protocol.row.Ranges;
import muster.protocol.row.Row;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** The services of jobs whose provider is Nomad. They are derived from allocations, so they can only be read. */
public final class ServiceRoutes {
    public static final Lookup<JobService> ONE = new Lookup<>(
            Table.NOMAD_SERVICE,
            "service",
            (state, key) -> state.catalog().nomadServices().get(key),
            ServiceRoutes::json);

    private static final Pattern CHOICE = Pattern.compile("(\\d{1,9})\\|(.*)", Pattern.DOTALL);

    /** A task may find the services of any namespace. */
    private static final Rule IS_WORKLOAD = ask -> ask.caller().workload() != null;

    private ServiceRoutes() {}

    public static List<Route> of(Reads reads) {
        return List.of(
                reads.route(
                                "/v1/services",
                                request -> new Names(
                                        Namespaces.meansAll(request)
                                                        && request.caller().workload() != null
                                                ? Visible.EVERYTHING
                                                : Visible.of(request, READ_JOB),
                                        request.parameters().text("prefix")))
                        .taking("prefix")
                        .needs(IS_WORKLOAD.or(Rules.listing(READ_JOB))),
                reads.list(
                                "/v1/service/{name*}",
                                (request, listing) -> new Instances(
                                        Namespaces.of(request),
                                        request.path("name"),
                                        choice(request.parameters()),
                                        listing))
                        .taking("choose")
                        .needs(IS_WORKLOAD.or(Rules.inNamespace(READ_JOB))),
                Route.delete("/v1/service/{name*}", request -> {
                            throw new ApiException(
                                    409,
                                    "a service is registered for as long as its allocation runs: stop the allocation instead");
                        })
                        .needs(Rules.inNamespace(SUBMIT_JOB, DELETE_SERVICE_REGISTRATION)),
                reads.route("/v1/job/{job*}/services", request -> new OfJob(Namespaces.job(request)))
                        .needs(Rules.inNamespace(READ_JOB)),
                reads.route("/v1/allocation/{id}/services", request -> new OfAllocation(request.path("id")))
                        .needs(Rules.of(Rules.Owner.ALLOCATION, READ_JOB)));
    }

    public static Query names(String namespace) {
        return new Names(Visible.only(namespace), "");
    }

    public static Query instances(String namespace, String name) {
        return new Instances(namespace, name, null, Listing.ALL);
    }

    private static ObjectNode json(ClusterState state, JobService instance) {
        ObjectNode json = Json.object()
                .put("ID", instance.service().id())
                .put("ServiceName", instance.service().name())
                .put("Namespace", instance.job().namespace())
                .put("NodeID", instance.nodeId())
                .put("Datacenter", instance.datacenter())
                .put("JobID", instance.job().id())
                .put("AllocID", instance.allocationId())
                .put("Address", instance.service().address())
                .put("Port", instance.service().port())
                .set("Tags", Json.array(instance.service().tags(), TextNode::valueOf));
        return json.setAll(Stamps.indexes(state.stamp(Table.NOMAD_SERVICE.row(instance.key()))));
    }

    private static @Nullable Choice choice(Parameters parameters) {
        if (!parameters.has("choose")) {
            return null;
        }
        Matcher choice = CHOICE.matcher(parameters.text("choose"));
        if (!choice.matches()) {
            throw parameters.invalid("choose", "a number and a key, as in 2|my-allocation");
        }
        return new Choice(Integer.parseInt(choice.group(1)), choice.group(2));
    }

    private static Stream<JobService> startingWith(ClusterState state, String prefix) {
        return Ranges.startingWith(state.catalog().nomadServices(), prefix).values().stream();
    }

    /** Picks by rendezvous hashing, so that a caller keeps its instances while others come and go. */
    private record Choice(int count, String key) {
        Stream<JobService> from(Stream<JobService> instances) {
            return instances
                    .sorted(Comparator.comparing(instance ->
                            Ids.derivedFrom(key + "|" + instance.service().id())))
                    .limit(count);
        }
    }

    private record Names(Visible visible, String prefix) implements Query {
        private String keyPrefix() {
            return visible.spansNamespaces() ? "" : Row.compound(visible.namespace(), "");
        }

        @Override
        public List<Scope> scopes() {
            return List.of(Table.NOMAD_SERVICE.startingWith(keyPrefix()));
        }

        @Override
        public Answer answer(ClusterState state) {
            SortedMap<String, SortedMap<String, SortedSet<String>>> tags = new TreeMap<>();
            startingWith(state, keyPrefix())
                    .filter(instance -> visible.shows(instance.job()))
                    .filter(instance -> instance.service().name().startsWith(prefix))
                    .forEach(instance -> tags.computeIfAbsent(instance.job().namespace(), namespace -> new TreeMap<>())
                            .computeIfAbsent(instance.service().name(), name -> new TreeSet<>())
                            .addAll(instance.service().tags()));
            return Answer.list(tags.entrySet().stream()
                    .map(namespace -> Json.object()
                            .put("Namespace", namespace.getKey())
                            .<ObjectNode>set(
                                    "Services",
                                    Json.array(
                                            namespace.getValue().entrySet(),
                                            service -> Json.object()
                                                    .put("ServiceName", service.getKey())
                                                    .set("Tags", Json.array(service.getValue(), TextNode::valueOf))))));
        }
    }

    private record Instances(
            String namespace, String name, @Nullable Choice choice, Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.NOMAD_SERVICE.startingWith(JobService.keyPrefix(namespace, name)));
        }

        @Override
        public Answer answer(ClusterState state) {
            Stream<JobService> matching = startingWith(state, JobService.keyPrefix(namespace, name) + listing.prefix())
                    .filter(instance -> listing.filter().accepts(() -> json(state, instance)));
            return listing.page(
                    choice == null ? matching : choice.from(matching),
                    Listing.Layout.<JobService>of(
                            instance -> Listing.Position.of(instance.service().id()),
                            instance -> json(state, instance)));
        }
    }

    private record OfJob(JobId job) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.JOB.row(job), Table.JOB_ALLOCATIONS.row(job));
        }

        @Override
        public Answer answer(ClusterState state) {
            return state.currentVersion(job) == null
                    ? Answer.absent("job")
                    : ofAllocations(state, state.allocationsOf(job).stream().map(Allocation::id));
        }
    }

    private record OfAllocation(String id) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Table.ALLOCATION.row(id));
        }

        @Override
        public Answer answer(ClusterState state) {
            return state.allocation(id) == null ? Answer.absent("alloc") : ofAllocations(state, Stream.of(id));
        }
    }

    private static Answer ofAllocations(ClusterState state, Stream<String> ids) {
        return Answer.list(ids.flatMap(id -> state.catalog().byAllocation().getOrDefault(id, List.of()).stream())
                .filter(instance -> !instance.inCatalog())
                .map(instance -> json(state, instance)));
    }
}
