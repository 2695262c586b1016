package muster.cli.deployment;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.ListFlags;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.api.StateCommand;
import muster.cli.model.DeploymentInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Span;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deployment",
        description = "Follow and steer rollouts.",
        subcommands = {
            DeploymentCommands.Fail.class, DeploymentCommands.All.class, DeploymentCommands.Pause.class,
            DeploymentCommands.Promote.class, DeploymentCommands.Resume.class, DeploymentCommands.Status.class
        })
public final class DeploymentCommands {
    private static final String ID = "A deployment's id, or its start.";

    private static void list(Reply reply, Report report) {
        report.line(DeploymentInfo.table(reply.asList(DeploymentInfo.class), report));
    }

    @Command(
            name = "list",
            description = "List deployments, newest first.",
            footer = {"", "Example:", "  muster deployment list -filter 'Status == running'"})
    static final class All extends StateCommand {
        @Mixin
        ListFlags listing = new ListFlags();

        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(listing.narrow(Route.of("deployments").with("reverse", true))),
                    report,
                    reply -> list(reply, report));
        }
    }

    @Command(
            name = "status",
            description = "Show a deployment, or follow it to its end.",
            footer = {"", "Examples:", "  muster deployment status 7c3a", "  muster deployment status -monitor 7c3a"})
    static final class Status extends StateCommand {
        @Parameters(arity = "0..1", paramLabel = "DEPLOYMENT", description = ID + " Without it, all are listed.")
        @Nullable
        String prefix;

        @Option(names = "-monitor", description = "Follow it, and exit with 1 unless it succeeds.")
        boolean monitor;

        /** Changes are shown as they happen, which is at least as often as this asks. */
        @Option(names = "-wait", hidden = true, converter = Span.class)
        Duration interval = Duration.ZERO;

        @Override
        protected void show(Api api, Report report) {
            past.refuseWith(monitor, "-monitor");
            if (monitor && (prefix == null || wantsJson())) {
                throw new CommandFailure("-monitor needs a deployment's id, and goes with neither -json nor -t");
            }
            if (prefix == null) {
                present(api.get(Route.of("deployments").with("reverse", true)), report, reply -> list(reply, report));
                return;
            }
            Lookup.Found found = Lookup.byUuid(api, "deployment", prefix);
            if (monitor) {
                exitWith(new Rollout(found.api(), report).follow(found.id()));
            } else {
                present(
                        found.api().get(found.route()),
                        report,
                        reply -> reply.as(DeploymentInfo.class).describe(report));
            }
        }
    }

    private abstract static class Steering extends ApiCommand {
        @Parameters(paramLabel = "DEPLOYMENT", description = ID)
        String prefix = "";

        abstract int steer(Lookup.Found deployment, Terminal terminal);

        @Override
        protected final int run(Api api, Terminal terminal) {
            return steer(Lookup.byUuid(api, "deployment", prefix), terminal);
        }
    }

    @Command(
            name = "promote",
            description = "Accept a deployment's canaries, and follow the rest of its rollout.",
            footer = {"", "Examples:", "  muster deployment promote 7c3a", "  muster deployment promote -group api 7c3a"
            })
    static final class Promote extends Steering {
        @Mixin
        PromoteFlags promotion = new PromoteFlags();

        @Override
        int steer(Lookup.Found deployment, Terminal terminal) {
            return promotion.promote(deployment.api(), deployment.id(), terminal);
        }
    }

    @Command(
            name = "fail",
            description = "End a deployment as failed. A job with auto_revert goes back to its last stable version.",
            footer = {"", "Example:", "  muster deployment fail 7c3a"})
    static final class Fail extends Steering {
        @Mixin
        FollowFlags following = new FollowFlags();

        @Override
        int steer(Lookup.Found deployment, Terminal terminal) {
            Reply reply = deployment
                    .api()
                    .put(
                            Route.of("deployment", "fail", deployment.id()),
                            Json.object().put("DeploymentID", deployment.id()));
            JsonNode reverted = reply.json().path("RevertedJobVersion");
            terminal.out()
                    .printf(
                            "Deployment \"%s\" failed%s%n",
                            deployment.id(), reverted.isNumber() ? "; the job goes back to version " + reverted : "");
            return following.follow(deployment.api(), reply, terminal);
        }
    }

    private static Reply setPaused(Lookup.Found deployment, boolean paused, Terminal terminal) {
        Reply reply = deployment
                .api()
                .put(
                        Route.of("deployment", "pause", deployment.id()),
                        Json.object().put("DeploymentID", deployment.id()).put("Pause", paused));
        terminal.out().printf("Deployment \"%s\" %s%n", deployment.id(), paused ? "paused" : "resumed");
        return reply;
    }

    @Command(
            name = "pause",
            description = "Have a deployment place nothing more until it is resumed.",
            footer = {"", "Example:", "  muster deployment pause 7c3a"})
    static final class Pause extends Steering {
        /** The one id that is printed is whole anyway. */
        @Option(names = "-verbose", hidden = true)
        boolean verbose;

        @Override
        int steer(Lookup.Found deployment, Terminal terminal) {
            setPaused(deployment, true, terminal);
            return 0;
        }
    }

    @Command(
            name = "resume",
            description = "Let a paused deployment go on, and follow it.",
            footer = {"", "Example:", "  muster deployment resume 7c3a"})
    static final class Resume extends Steering {
        @Mixin
        FollowFlags following = new FollowFlags();

        @Override
        int steer(Lookup.Found deployment, Terminal terminal) {
            return following.follow(deployment.api(), setPaused(deployment, false, terminal), terminal);
        }
    }
}
