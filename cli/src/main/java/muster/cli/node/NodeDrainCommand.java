package muster.cli.node;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Span;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drain",
        description = "Move a node's allocations elsewhere and keep new ones off it, or call that off.",
        footer = {
            "",
            "Examples:",
            "  muster node drain -enable -deadline 10m -m 'new kernel' worker-3",
            "  muster node drain -disable -self"
        })
final class NodeDrainCommand extends ApiCommand {
    private static final Duration USUAL_DEADLINE = Duration.ofHours(1);

    /** How the API says "at once", where zero is "never". */
    private static final Duration FORCED = Duration.ofSeconds(-1);

    @Mixin
    NodeChoice choice = new NodeChoice();

    @Option(names = "-enable", description = "Start draining, and follow it to its end.")
    boolean enable;

    @Option(names = "-disable", description = "Stop draining, and make the node eligible again.")
    boolean disable;

    @Option(names = "-monitor", description = "Only follow the drain that is under way.")
    boolean monitor;

    @Option(
            names = "-deadline",
            paramLabel = "TIME",
            converter = Span.class,
            description = "When to stop whatever is left. Default: 1h.")
    @Nullable
    Duration deadline;

    @Option(names = "-no-deadline", description = "Wait for as long as it takes.")
    boolean noDeadline;

    @Option(names = "-force", description = "Stop everything at once.")
    boolean force;

    @Option(names = "-ignore-system", description = "Leave system jobs running.")
    boolean ignoreSystem;

    @Option(names = "-keep-ineligible", description = "With -disable, still keep new allocations off.")
    boolean keepIneligible;

    @Option(names = "-detach", description = "Return without following the drain.")
    boolean detach;

    @Option(names = "-m", paramLabel = "TEXT", description = "Why, for the node's record.")
    String message = "";

    @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "More for that record. Repeatable.")
    Map<String, String> meta = new TreeMap<>();

    @Option(names = "-yes", description = "Do not ask about a node named only by the start of its id.")
    boolean yes;

    @Override
    protected int run(Api api, Terminal terminal) {
        checkFlags();
        Lookup.Found node = choice.find(api);
        NodeInfo before = api.get(node.route()).as(NodeInfo.class);
        Report report = new Report(terminal, false);
        if (monitor && before.drainStrategy() == null) {
            report.line("The node is not draining");
            return 0;
        }
        if (!monitor && choice.typed != null && !choice.typed.equals(before.name())) {
            Lookup.confirm(
                    node,
                    choice.typed,
                    (enable ? "Drain " : "Stop draining ") + before.name() + ", the node",
                    yes,
                    terminal);
        }
        if (disable) {
            api.put(node.route().then("drain"), request(node).put("MarkEligible", !keepIneligible));
            report.line("Node \"%s\" is not draining, and is %s"
                    .formatted(node.id(), keepIneligible ? "kept ineligible" : "eligible"));
            return 0;
        }
        DrainMonitor progress = new DrainMonitor(node, report);
        if (enable) {
            ObjectNode request = request(node);
            Duration limit = force ? FORCED : noDeadline ? Duration.ZERO : requireNonNullElse(deadline, USUAL_DEADLINE);
            request.putObject("DrainSpec").put("Deadline", limit.toNanos()).put("IgnoreSystemJobs", ignoreSystem);
            api.put(node.route().then("drain"), request);
        }
        report.step("Node \"%s\" is draining%s".formatted(node.id(), detach ? "" : "; Ctrl-C leaves it so"));
        return detach ? 0 : progress.follow();
    }

    private void checkFlags() {
        if (given(enable, disable, monitor) != 1) {
            throw new CommandFailure("give one of -enable, -disable and -monitor");
        }
        long limits = given(deadline != null, noDeadline, force);
        if (limits > 1) {
            throw new CommandFailure("give only one of -deadline, -no-deadline and -force");
        }
        if (!enable && (limits > 0 || ignoreSystem)) {
            throw new CommandFailure("-deadline, -no-deadline, -force and -ignore-system go only with -enable");
        }
        if (deadline != null && deadline.isZero()) {
            throw new CommandFailure("-deadline must be above zero; -force stops everything at once");
        }
    }

    private static long given(Boolean... flags) {
        return Stream.of(flags).filter(flag -> flag).count();
    }

    private ObjectNode request(Lookup.Found node) {
        if (!message.isEmpty()) {
            meta.put(enable ? "message" : "cancel_message", message);
        }
        return Json.object().put("NodeID", node.id()).set("Meta", Json.tree(meta));
    }
}
