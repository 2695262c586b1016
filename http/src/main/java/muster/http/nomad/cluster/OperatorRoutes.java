package muster.http.nomad.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.edge.Reply;
import muster.http.edge.Request;
import muster.http.edge.Route;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.http.nomad.Reads;
import muster.http.nomad.Stamps;
import muster.http.nomad.Writes;
import muster.http.query.Answer;
import muster.http.query.Listing;
import muster.http.query.Query;
import muster.protocol.control.ControlPlane;
import muster.protocol.job.JobId;
import muster.protocol.row.Scope;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.Settings;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.view.ClusterState;

/** What holds for the whole region: the scheduler's configuration, namespaces and garbage collection. */
public final class OperatorRoutes {
    private static final String SCHEDULER = "/v1/operator/scheduler/configuration";

    private OperatorRoutes() {}

    public static List<Route> of(ControlPlane control, Reads reads, Writes writes) {
        return List.of(
                reads.route(SCHEDULER, request -> new SchedulerConfiguration()),
                Route.put(SCHEDULER, request -> configure(writes, request)).taking("cas"),
                reads.list("/v1/namespaces", (request, listing) -> new AllNamespaces(listing)),
                reads.route("/v1/namespace/{name}", request -> new OneNamespace(request.path("name"))),
                Route.put("/v1/namespace", OperatorRoutes::refuseNamespace),
                Route.put("/v1/namespace/{name}", OperatorRoutes::refuseNamespace),
                Route.put(
                        "/v1/system/gc",
                        request -> request.resuming(control.collectGarbage()).thenApply(done -> Reply.empty())),
                // Summaries are derived from the allocations, so there is never anything to repair.
                Route.put(
                        "/v1/system/reconcile/summaries",
                        request -> Reply.empty().now()));
    }

    private static CompletionStage<Reply> refuseNamespace(Request request) {
        throw new ApiException(501, "namespaces cannot be created or changed: there is only \"default\"");
    }

    /** Unlike a variable's, a failed check-and-set is a 200 here. */
    private static CompletionStage<Reply> configure(Writes writes, Request request) {
        Fields body = request.json();

        Fields preemption = body.objectOrEmpty("PreemptionConfig");
        SchedulerSettings settings = new SchedulerSettings(
                algorithm(body.text("SchedulerAlgorithm")),
                new SchedulerSettings.Preemption(
                        preemption.flag("ServiceSchedulerEnabled"),
                        preemption.flag("BatchSchedulerEnabled"),
                        preemption.flag("SystemSchedulerEnabled"),
                        preemption.flag("SysBatchSchedulerEnabled")),
                body.flag("MemoryOversubscriptionEnabled"),
                body.flag("RejectJobRegistration"),
                body.flag("PauseEvalBroker"));
        return writes.attempt(
                        request,
                        new SettingsCommand.ConfigureScheduler(
                                settings, request.parameters().number("cas")))
                .thenApply(outcome -> Writes.conflicts(outcome)
                        ? Writes.reply(writes.view().index(), Json.object().put("Updated", false))
                        : Writes.reply(
                                Writes.accepted(outcome).reached(),
                                Json.object().put("Updated", true)));
    }

    private static SchedulerSettings.Algorithm algorithm(String name) {
        return switch (name) {
            case "", "binpack" -> SchedulerSettings.Algorithm.BINPACK;
            case "spread" -> SchedulerSettings.Algorithm.SPREAD;
            default ->
                throw ApiException.badRequest(
                        "SchedulerAlgorithm must be \"binpack\" or \"spread\", not \"%s\"".formatted(name));
        };
    }

    record SchedulerConfiguration() implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of(Settings.SCHEDULER_ROW);
        }

        @Override
        public Answer answer(ClusterState state) {
            SchedulerSettings settings = state.settings().scheduler();
            ObjectNode json = Stamps.indexes(state.stamp(Settings.SCHEDULER_ROW))
                    .put("SchedulerAlgorithm", settings.algorithm().name().toLowerCase(Locale.ROOT))
                    .put("MemoryOversubscriptionEnabled", settings.memoryOversubscription())
                    .put("RejectJobRegistration", settings.rejectJobRegistration())
                    .put("PauseEvalBroker", settings.brokerPaused());
            json.putObject("PreemptionConfig")
                    .put("ServiceSchedulerEnabled", settings.preemption().service())
                    .put("BatchSchedulerEnabled", settings.preemption().batch())
                    .put("SystemSchedulerEnabled", settings.preemption().system())
                    .put("SysBatchSchedulerEnabled", settings.preemption().sysbatch());
            return Answer.of(Reads.envelope(indexIn(state)).set("SchedulerConfig", json));
        }
    }

    private static ObjectNode namespace(String name) {
        return Json.object()
                .put("Name", name)
                .put("Description", "The namespace of everything.")
                .put("Quota", "")
                .putNull("Meta")
                .putNull("Capabilities")
                .put("CreateIndex", 1)
                .put("ModifyIndex", 1);
    }

    record AllNamespaces(Listing listing) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of();
        }

        @Override
        public Answer answer(ClusterState state) {
            return listing.page(
                    Stream.of(JobId.DEFAULT_NAMESPACE).filter(name -> name.startsWith(listing.prefix())),
                    Listing.Layout.<String>of(Listing.Position::of, OperatorRoutes::namespace));
        }
    }

    record OneNamespace(String name) implements Query {
        @Override
        public List<Scope> scopes() {
            return List.of();
        }

        @Override
        public Answer answer(ClusterState state) {
            return name.equals(JobId.DEFAULT_NAMESPACE) ? Answer.of(namespace(name)) : Answer.absent("namespace");
        }
    }
}
