package muster.cli.deployment;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import muster.cli.api.Api;
import muster.cli.api.Patience;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.model.AllocationInfo;
import muster.cli.model.DeploymentInfo;
import muster.cli.terminal.LiveLines;
import muster.cli.terminal.Report;
import muster.cli.terminal.Screen;
import muster.cli.terminal.Words;

/** Follows a deployment to its end: redrawn in place on a terminal, and a line for each change elsewhere. */
final class Rollout {
    /** A task can fail without changing its deployment, so allocations are looked at this often. */
    private static final Duration GLANCE = Duration.ofSeconds(1);

    private static final int NEWEST_ALLOCATIONS = 50;
    private static final int MOST_LIVE_LINES = 16;
    private static final int BAR_WIDTH = 20;
    private static final int GLANCES_FOR_A_ROLLBACK = 10;
    private static final Set<String> TROUBLE = Set.of(
            "Alloc Unhealthy",
            "Driver Failure",
            "Failed Artifact Download",
            "Not Restarting",
            "Setup Failure",
            "Task hook failed",
            "Template",
            "Terminated");

    private final Api api;
    private final Report report;
    private final LiveLines live;
    private List<String> lastSaid = List.of();

    /** The time of the newest event seen, for each task of the newest allocations. */
    private Map<String, Long> eventsSeen = Map.of();

    Rollout(Api api, Report report) {
        this.api = api;
        this.report = report;
        this.live = new LiveLines(report.out());
    }

    /** A deployment that was rolled back has failed, however well the rollback goes. */
    int follow(String id) {
        DeploymentInfo ended = watch(id);
        if (ended.status().equals("successful")) {
            return Monitor.SUCCEEDED;
        }
        if (ended.statusDescription().contains("rolling back")) {
            successorOf(ended).ifPresent(this::watch);
        }
        return Monitor.FAILED;
    }

    private DeploymentInfo watch(String id) {
        report.step("Monitoring deployment \"%s\"; Ctrl-C leaves it running".formatted(report.id(id)));
        Instant start = Instant.now();
        lastSaid = List.of();
        DeploymentInfo deployment;
        long index = 0;
        do {
            Reply reply = api.getAfter(Route.of("deployment", id), index, GLANCE);
            index = Math.max(1, reply.index());
            deployment = reply.as(DeploymentInfo.class);
            tellOfTrouble(id);
            show(deployment, Duration.between(start, Instant.now()));
        } while (!deployment.hasEnded());
        live.keep();
        report.line(report.headline(
                deployment.status().equals("successful") ? Screen.Style.GREEN : Screen.Style.RED,
                "Deployment \"%s\" %s%s"
                        .formatted(
                                report.id(id), deployment.status(), Monitor.because(deployment.statusDescription()))));
        return deployment;
    }

    /** The scheduler opens it a moment after the failure, unless nothing needs replacing. */
    private Optional<String> successorOf(DeploymentInfo failed) {
        long index = 0;
        for (int glance = 0; glance < GLANCES_FOR_A_ROLLBACK; glance++) {
            Reply reply = api.getAfter(Route.of("job", failed.jobId(), "deployment"), index, GLANCE);
            Optional<DeploymentInfo> next =
                    reply.asOptional(DeploymentInfo.class).filter(latest -> latest.jobVersion() > failed.jobVersion());
            if (next.isPresent()) {
                return next.map(DeploymentInfo::id);
            }
            index = Math.max(1, reply.index());
        }
        return Optional.empty();
    }

    private void show(DeploymentInfo deployment, Duration elapsed) {
        boolean redraws = report.screen().redraws() && deployment.taskGroups().size() <= MOST_LIVE_LINES;
        List<String> lines = new ArrayList<>();
        if (!deployment.hasEnded()) {
            lines.add(Words.printable(deployment.statusDescription())
                    + (redraws ? " (" + Words.span(elapsed) + ")" : ""));
        }
        deployment
                .taskGroups()
                .forEach((name, group) -> lines.add((redraws ? bar(group) + " " : "") + describe(name, group)));
        if (deployment.awaitsAnOperator()) {
            lines.add("The canaries are healthy. To go on: muster deployment promote " + report.id(deployment.id()));
        }
        if (redraws) {
            live.show(lines.stream().map(line -> "    " + line).toList());
        } else {
            lines.stream().filter(line -> !lastSaid.contains(line)).forEach(report::detail);
            lastSaid = lines;
        }
    }

    private static String describe(String name, DeploymentInfo.Group group) {
        return "Group \"%s\": %d of %d placed, %d healthy, %d unhealthy"
                .formatted(
                        Words.printable(name),
                        group.placedAllocs(),
                        group.desiredTotal(),
                        group.healthyAllocs(),
                        group.unhealthyAllocs());
    }

    private String bar(DeploymentInfo.Group group) {
        long whole = Math.max(1, Math.max(group.desiredTotal(), group.placedAllocs()));
        int placed = (int) (BAR_WIDTH * (long) group.placedAllocs() / whole);
        int judged =
                Math.min(placed, (int) (BAR_WIDTH * ((long) group.healthyAllocs() + group.unhealthyAllocs()) / whole));
        int healthy = Math.min(judged, (int) (BAR_WIDTH * (long) group.healthyAllocs() / whole));
        Screen screen = report.screen();
        return "[" + screen.paint(Screen.Style.GREEN, "#".repeat(healthy))
                + screen.paint(Screen.Style.RED, "x".repeat(judged - healthy))
                + screen.paint(Screen.Style.YELLOW, "-".repeat(placed - judged))
                + " ".repeat(BAR_WIDTH - placed) + "]";
    }

    private void tellOfTrouble(String deploymentId) {
        Route newest = Route.of("deployment", "allocations", deploymentId)
                .with("reverse", true)
                .with("per_page", NEWEST_ALLOCATIONS);
        List<AllocationInfo> allocations = Patience.retrying(() -> api.find(newest))
                .map(reply -> reply.asList(AllocationInfo.class))
                .orElse(List.of());
        Map<String, Long> seenNow = new HashMap<>();
        for (AllocationInfo allocation : allocations) {
            allocation.taskStates().forEach((name, task) -> {
                String subject = "Allocation \"%s\", task \"%s\"".formatted(report.id(allocation.id()), name);
                for (AllocationInfo.Event event : task.events()) {
                    seenNow.merge(subject, event.time(), Math::max);
                    if (event.time() > eventsSeen.getOrDefault(subject, 0L) && isTrouble(allocation, event)) {
                        String line = "%s: %s: %s".formatted(subject, event.type(), event.displayMessage());
                        live.above("    " + report.screen().paint(Screen.Style.YELLOW, line));
                    }
                }
            });
        }
        eventsSeen = seenNow;
    }

    /** Tasks are meant to end when they are stopped, and setup tasks when they have succeeded. */
    private static boolean isTrouble(AllocationInfo allocation, AllocationInfo.Event event) {
        return TROUBLE.contains(event.type())
                && !(event.type().equals("Terminated")
                        && (!allocation.desiredStatus().equals("run")
                                || "0".equals(event.details().get("exit_code"))));
    }
}
