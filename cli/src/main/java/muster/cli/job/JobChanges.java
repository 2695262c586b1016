package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.deployment.PromoteFlags;
import muster.cli.model.DeploymentInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The changes to a job that need no job file. */
final class JobChanges {
    private JobChanges() {}

    @Command(
            name = "revert",
            description = "Make an earlier version the newest again, and follow its rollout.",
            footer = {"", "Examples:", "  muster job revert web 3", "  muster job revert web known-good"})
    static final class Revert extends JobChange {
        @Parameters(index = "1", paramLabel = "VERSION", description = "A version's number or tag.")
        String version = "";

        @Override
        Reply change(Lookup.Found job, Terminal terminal) {
            long number = JobVersions.of(job).named(version).info().version();
            Reply reply = job.api()
                    .put(
                            job.route().then("revert"),
                            Json.object().put("JobID", job.id()).put("JobVersion", number));
            terminal.out().printf("Job \"%s\" reverted to version %d%n", Words.printable(job.id()), number);
            return reply;
        }
    }

    @Command(
            name = "scale",
            description = "Change how many allocations a group has, and follow the rollout.",
            footer = {"", "Examples:", "  muster job scale web 5", "  muster job scale shop api 0"})
    static final class Scale extends JobChange {
        @Parameters(
                index = "1..2",
                arity = "1..2",
                paramLabel = "[GROUP] COUNT",
                hideParamSyntax = true,
                description = "A job's only group needs no naming.")
        List<String> words = new ArrayList<>();

        @Option(names = "-check-index", paramLabel = "N", description = "Only if the job's modify index is still N.")
        long checkIndex;

        record Status(SortedMap<String, JsonNode> taskGroups) {}

        @Override
        Reply change(Lookup.Found job, Terminal terminal) {
            String count = words.get(words.size() - 1);
            if (!count.matches("\\d{1,9}")) {
                throw new CommandFailure("the count must be a whole number from 0, not \"%s\"".formatted(count));
            }
            Route route = job.route().then("scale");
            Set<String> groups =
                    job.api().get(route).as(Status.class).taskGroups().keySet();
            if (words.size() == 1 ? groups.size() != 1 : !groups.contains(words.get(0))) {
                throw new CommandFailure("name one of the job's groups before the count: " + String.join(", ", groups));
            }
            String group = words.size() == 1 ? groups.iterator().next() : words.get(0);
            ObjectNode request = Json.object()
                    .put("Count", Integer.parseInt(count))
                    .put("JobModifyIndex", checkIndex)
                    .put("Message", "submitted from the command line");
            request.putObject("Target").put("Job", job.id()).put("Group", group);
            Reply reply = job.api().put(route, request);
            terminal.out().printf("Group \"%s\" scaled to %s%n", Words.printable(group), count);
            return reply;
        }
    }

    @Command(
            name = "start",
            description = "Run a stopped job again as it was, and follow its rollout.",
            footer = {"", "Example:", "  muster job start web"})
    static final class Start extends JobChange {
        @Override
        Reply change(Lookup.Found job, Terminal terminal) {
            ObjectNode stored = job.api().get(job.route()).as(ObjectNode.class);
            if (!stored.path("Stop").asBoolean()) {
                throw new CommandFailure("job \"%s\" is not stopped".formatted(job.id()));
            }
            // A stopped job shows its scaling policies as off, so the version before it says how they were.
            JsonNode wanted = JobVersions.of(job).all().stream()
                    .map(JobVersions.Version::job)
                    .filter(version -> version.path("Version").asLong()
                            == stored.path("Version").asLong() - 1)
                    .findFirst()
                    .orElse(stored);
            for (JsonNode group : stored.path("TaskGroups")) {
                if (group.path("Scaling") instanceof ObjectNode policy) {
                    policy.put(
                            "Enabled",
                            wanted.path("TaskGroups")
                                    .valueStream()
                                    .anyMatch(before -> before.path("Name").equals(group.path("Name"))
                                            && before.at("/Scaling/Enabled").asBoolean()));
                }
            }
            ObjectNode request = Json.object()
                    .put("EnforceIndex", true)
                    .put("JobModifyIndex", stored.path("JobModifyIndex").asLong())
                    .set("Job", stored.put("Stop", false));
            job.api()
                    .find(job.route()
                            .then("submission")
                            .with("version", wanted.path("Version").asLong()))
                    .ifPresent(file -> request.set("Submission", file.json()));
            Reply reply = job.api().put(Route.of("jobs"), request);
            terminal.out().printf("Job \"%s\" started%n", Words.printable(job.id()));
            return reply;
        }
    }

    @Command(
            name = "eval",
            description = "Have the scheduler look at a job again.",
            footer = {"", "Example:", "  muster job eval -force-reschedule web"})
    static final class Evaluate extends JobChange {
        @Option(
                names = "-force-reschedule",
                description = "Replace failed allocations now, whatever their policy says.")
        boolean force;

        @Override
        Reply change(Lookup.Found job, Terminal terminal) {
            ObjectNode request = Json.object().put("JobID", job.id());
            request.putObject("EvalOptions").put("ForceReschedule", force);
            return job.api().put(job.route().then("evaluate"), request);
        }
    }

    @Command(name = "periodic", description = "Act on periodic jobs.", subcommands = Force.class)
    static final class Periodic {}

    @Command(
            name = "force",
            description = "Launch a periodic job now.",
            footer = {"", "Example:", "  muster job periodic force backup"})
    static final class Force extends JobChange {
        @Override
        Lookup.Found find(Api api) {
            return Lookup.parentJob(api, prefix);
        }

        @Override
        Reply change(Lookup.Found job, Terminal terminal) {
            return job.api().put(job.route().then("periodic", "force"), Json.object());
        }
    }

    @Command(
            name = "promote",
            description = "Accept the canaries of a job's latest deployment, and follow the rest of its rollout.",
            footer = {"", "Example:", "  muster job promote web"})
    static final class Promote extends ApiCommand {
        @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
        String prefix = "";

        @Mixin
        PromoteFlags promotion = new PromoteFlags();

        @Override
        protected int run(Api api, Terminal terminal) {
            Lookup.Found job = Lookup.job(api, prefix);
            DeploymentInfo latest = job.api()
                    .get(job.route().then("deployment"))
                    .asOptional(DeploymentInfo.class)
                    .orElseThrow(() -> new CommandFailure("job \"%s\" has no deployment".formatted(job.id())));
            return promotion.promote(job.api(), latest.id(), terminal);
        }
    }
}
