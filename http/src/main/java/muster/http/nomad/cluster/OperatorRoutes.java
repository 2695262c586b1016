package muster.http.nomad.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import muster.http.acl.Rules;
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
import muster.http.query.Query;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Realm;
import muster.protocol.control.ControlPlane;
import muster.protocol.row.Scope;
import muster.protocol.settings.SchedulerSettings;
import muster.protocol.settings.Settings;
import muster.protocol.settings.SettingsCommand;
import muster.protocol.view.ClusterState;

/** What holds for the whole region: the scheduler's configuration and garbage collection. */
public final class OperatorRoutes {
    private static final String SCHEDULER = "/v1/operator/scheduler/configuration";

    private OperatorRoutes() {}

    public static List<Route> of(ControlPlane control, Reads reads, Writes writes) {
        return List.of(
                reads.route(SCHEDULER, request -> new SchedulerConfiguration()).needs(Rules.OPERATOR_READ),
                Route.put(SCHEDULER, request -> configure(writes, request))
                        .taking("cas")
                        .needs(Rules.OPERATOR_WRITE),
                Route.put(
                                "/v1/system/gc",
                                request -> request.resuming(control.collectGarbage())
                                        .thenApply(done -> Reply.empty()))
                        .needs(Rules.MANAGEMENT),
                // Nomad's debug bundle and its web UI ask for these, of which Muster has none.
                Route.get(
                                "/v1/operator/license",
                                request -> Reply.empty().withStatus(204).now())
                        .needs(Rules.on(Realm.OPERATOR, Capability.LICENSE_READ)),
                none("/v1/volumes"),
                none("/v1/plugins"),
                // Summaries are derived from the allocations, so there is never anything to repair.
                Route.put(
                                "/v1/system/reconcile/summaries",
                                request -> Reply.empty().now())
                        .needs(Rules.MANAGEMENT));
    }

    private static Route none(String pattern) {
        return Route.get(pattern, request -> Reply.json(Json.array()).now())
                .taking("type", "prefix")
                .needs(Rules.FILTERED);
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
}
