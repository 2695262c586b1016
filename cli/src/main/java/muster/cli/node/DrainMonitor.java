package muster.cli.node;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.model.AllocationInfo;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.Report;
import muster.cli.terminal.Screen;

/** Tells how a node's allocations leave it. It is made before the drain starts, so that it misses none. */
final class DrainMonitor {
    private static final Duration GLANCE = Duration.ofSeconds(1);

    private final Lookup.Found node;
    private final Report report;

    /** What was last said of each allocation that has not ended. */
    private final Map<String, String> remaining = new HashMap<>();

    DrainMonitor(Lookup.Found node, Report report) {
        this.node = node;
        this.report = report;
        allocations(0).asList(AllocationInfo.class).stream()
                .filter(each -> !isOver(each))
                .forEach(each -> remaining.put(each.id(), ""));
    }

    /** Returns 0 once it is safe to switch the node off, and 1 if the drain is called off. */
    int follow() {
        for (long index = 0; ; ) {
            // The node is read first: once its drain is over, every allocation that must go has been told to.
            NodeInfo state = node.api().getAfter(node.route(), 0).as(NodeInfo.class);
            Reply reply = allocations(index);
            index = Math.max(1, reply.index());
            List<AllocationInfo> allocations = reply.asList(AllocationInfo.class);
            allocations.forEach(this::tell);
            if (state.drainStrategy() != null) {
                continue;
            }
            if (state.lastDrain() != null && state.lastDrain().status().equals("canceled")) {
                report.line(report.headline(Screen.Style.RED, "The drain was called off"));
                return 1;
            }
            boolean stopping = allocations.stream()
                    .anyMatch(each -> !isOver(each) && !each.desiredStatus().equals("run"));
            if (!stopping || !state.status().equals("ready")) {
                report.line(report.headline(Screen.Style.GREEN, "Drain complete for node \"%s\"".formatted(node.id())));
                return 0;
            }
        }
    }

    private Reply allocations(long after) {
        return node.api().getAfter(node.route().then("allocations"), after, GLANCE);
    }

    private void tell(AllocationInfo allocation) {
        String said = remaining.get(allocation.id());
        String state =
                isOver(allocation) ? "has stopped" : allocation.desiredStatus().equals("run") ? "" : "is stopping";
        if (said != null && !said.equals(state)) {
            report.detail("Allocation \"%s\" of job \"%s\" %s"
                    .formatted(report.id(allocation.id()), allocation.jobId(), state));
            remaining.put(allocation.id(), state);
        }
    }

    private static boolean isOver(AllocationInfo allocation) {
        return allocation.hasEnded() || allocation.clientStatus().equals("lost");
    }
}
