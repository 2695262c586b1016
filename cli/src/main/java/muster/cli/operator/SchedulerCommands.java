package muster.cli.operator;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "scheduler",
        description = "Show and change how the region schedules.",
        subcommands = {SchedulerCommands.GetConfig.class, SchedulerCommands.SetConfig.class})
final class SchedulerCommands {
    private static final Route CONFIGURATION = Route.of("operator", "scheduler", "configuration");

    private SchedulerCommands() {}

    @Command(
            name = "get-config",
            description = "Show the scheduler's settings.",
            footer = {"", "Example:", "  muster operator scheduler get-config"})
    static final class GetConfig extends StateCommand {
        @Override
        protected void show(Api api, Report report) {
            present(api.get(CONFIGURATION), report, reply -> {
                JsonNode config = reply.json().path("SchedulerConfig");
                JsonNode preemption = config.path("PreemptionConfig");
                Table table = Table.fields()
                        .field(
                                "Scheduler Algorithm",
                                config.path("SchedulerAlgorithm").asText())
                        .field("Memory Oversubscription", config.path("MemoryOversubscriptionEnabled"))
                        .field("Reject Job Registration", config.path("RejectJobRegistration"))
                        .field("Pause Eval Broker", config.path("PauseEvalBroker"));
                for (String type : List.of("System", "Service", "Batch", "SysBatch")) {
                    table.field("Preemption %s Scheduler".formatted(type), preemption.path(type + "SchedulerEnabled"));
                }
                report.line(table.field("Modify Index", config.path("ModifyIndex")));
            });
        }
    }

    @Command(
            name = "set-config",
            description = "Change the settings that are named, and keep the others.",
            footer = {"", "Example:", "  muster operator scheduler set-config -pause-eval-broker=true"})
    static final class SetConfig extends ApiCommand {
        @Option(names = "-check-index", paramLabel = "INDEX", description = "Only if this is their modify index.")
        @Nullable
        Long checkIndex;

        @Option(names = "-scheduler-algorithm", paramLabel = "NAME", description = "binpack or spread.")
        @Nullable
        String algorithm;

        @Option(
                names = "-memory-oversubscription",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Let tasks use memory_max.")
        @Nullable
        Boolean oversubscription;

        @Option(
                names = "-reject-job-registration",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Refuse new and changed jobs.")
        @Nullable
        Boolean rejectJobs;

        @Option(
                names = "-pause-eval-broker",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Keep evaluations pending.")
        @Nullable
        Boolean pauseBroker;

        @Option(
                names = "-preempt-batch-scheduler",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Let batch jobs preempt.")
        @Nullable
        Boolean preemptBatch;

        @Option(
                names = "-preempt-service-scheduler",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Let service jobs preempt.")
        @Nullable
        Boolean preemptService;

        @Option(
                names = "-preempt-sysbatch-scheduler",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Let sysbatch jobs preempt.")
        @Nullable
        Boolean preemptSysbatch;

        @Option(
                names = "-preempt-system-scheduler",
                arity = "0..1",
                paramLabel = "BOOL",
                description = "Let system jobs preempt.")
        @Nullable
        Boolean preemptSystem;

        @Override
        protected int run(Api api, Terminal terminal) {
            ObjectNode config = api.get(CONFIGURATION).json().withObjectProperty("SchedulerConfig");
            if (algorithm != null) {
                config.put("SchedulerAlgorithm", algorithm);
            }
            set(config, "MemoryOversubscriptionEnabled", oversubscription);
            set(config, "RejectJobRegistration", rejectJobs);
            set(config, "PauseEvalBroker", pauseBroker);
            ObjectNode preemption = config.withObjectProperty("PreemptionConfig");
            set(preemption, "BatchSchedulerEnabled", preemptBatch);
            set(preemption, "ServiceSchedulerEnabled", preemptService);
            set(preemption, "SysBatchSchedulerEnabled", preemptSysbatch);
            set(preemption, "SystemSchedulerEnabled", preemptSystem);
            long index =
                    requireNonNullElse(checkIndex, config.path("ModifyIndex").asLong());
            if (!api.put(CONFIGURATION.with("cas", index), config)
                    .json()
                    .path("Updated")
                    .asBoolean()) {
                throw new CommandFailure("nothing was changed: the settings' modify index is not " + index);
            }
            terminal.out().println("Scheduler configuration updated");
            return 0;
        }

        private static void set(ObjectNode json, String name, @Nullable Boolean value) {
            if (value != null) {
                json.put(name, value);
            }
        }
    }
}
