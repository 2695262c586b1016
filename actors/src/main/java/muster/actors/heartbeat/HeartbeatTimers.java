package muster.actors.heartbeat;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import muster.actors.HeartbeatSettings;
import muster.actors.time.Ticker;
import muster.actors.wire.ToLeader;
import muster.actors.wire.ToServer;
import muster.protocol.node.Node;
import muster.protocol.node.NodeStatus;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * The leader's judgement of which nodes are silent. Silence counts only while the leader could have heard the node. An
 * overdue node is first asked after on every server, and verdicts after the first few are rationed. Times are steady
 * milliseconds.
 */
public final class HeartbeatTimers {
    static final int FREE_VERDICTS = 3;
    static final long RATION_MILLIS = 5000;
    /** A verdict that has not landed by then is made afresh. */
    static final long VERDICT_MILLIS = 3000;

    private static final long INQUIRY_MILLIS = 500;
    private static final int NODES_PER_RATIONED_VERDICT = 100;

    public record Verdict(String nodeId, Duration silence, long serial) {}

    private static final class Timer {
        long heardAt;
        long deadline;
        long verdict;
        long verdictAt;
        boolean unheardSinceFailover;
    }

    private record Inquiry(long round, long at, List<String> nodeIds, Set<String> awaited) {}

    private final HeartbeatSettings settings;
    private final LongSupplier serials;
    private final SortedMap<String, Timer> timers = new TreeMap<>();
    private final Map<Long, Timer> verdicts = new HashMap<>();
    private int fleet;
    private long earliest = Long.MAX_VALUE;
    private @Nullable Inquiry inquiry;
    private long inquiredAt = Ticker.NEVER;
    private double ration = FREE_VERDICTS;
    private long rationedAt = Ticker.NEVER;
    private int withheld;
    private long renewedUntil = Ticker.NEVER;

    public HeartbeatTimers(HeartbeatSettings settings, LongSupplier serials) {
        this.settings = settings;
        this.serials = serials;
    }

    /** Begins with the nodes that a new leader finds ready. */
    public void open(ClusterState state, long now) {
        state.nodes().entities().keySet().forEach(nodeId -> follow(state, nodeId, now));
        renew(now);
        for (Timer timer : timers.values()) {
            timer.unheardSinceFailover = true;
            extend(timer, now + settings.failoverDeadline(fleet).toMillis());
        }
    }

    /** To be called when a node's row changes. Only ready nodes are timed. */
    public void follow(ClusterState state, String nodeId, long now) {
        fleet = state.nodes().entities().size();
        Node node = state.node(nodeId);
        if (node == null || node.status() != NodeStatus.READY) {
            Timer gone = timers.remove(nodeId);
            if (gone != null) {
                verdicts.remove(gone.verdict);
            }
        } else if (!timers.containsKey(nodeId)) {
            Timer timer = new Timer();
            timer.heardAt = Ticker.NEVER;
            timer.deadline = Ticker.NEVER;
            timers.put(nodeId, timer);
            heard(nodeId, now);
        }
    }

    public void heard(String nodeId, long at) {
        Timer timer = timers.get(nodeId);
        if (timer != null && at > timer.heardAt) {
            timer.heardAt = at;
            if (timer.unheardSinceFailover) {
                // From here on the normal deadline applies, though it may be the earlier one.
                timer.unheardSinceFailover = false;
                timer.deadline = Ticker.NEVER;
            }
            extend(timer, Math.max(renewedUntil, at + settings.deadline(fleet).toMillis()));
        }
    }

    /** Gives every node a whole deadline again, since the leader may have been unable to hear it. */
    public void renew(long now) {
        inquiry = null;
        renewedUntil = now + settings.deadline(fleet).toMillis();
        timers.values().forEach(timer -> extend(timer, renewedUntil));
    }

    private void extend(Timer timer, long deadline) {
        if (deadline > timer.deadline) {
            timer.deadline = deadline;
            earliest = Math.min(earliest, deadline);
            verdicts.remove(timer.verdict);
            timer.verdict = 0;
        }
    }

    /** Whether a verdict still stands. The sequencer asks just before it stores one. */
    public boolean stands(long serial, long now) {
        Timer timer = verdicts.get(serial);
        return timer != null && now - timer.verdictAt < VERDICT_MILLIS;
    }

    /** The question to put to these servers now, if any node is overdue. */
    public ToServer.@Nullable Inquiry inquire(Set<String> servers, long now) {
        if (now < earliest || now - inquiredAt < INQUIRY_MILLIS) {
            return null;
        }
        earliest = timers.values().stream()
                .mapToLong(timer -> timer.deadline)
                .min()
                .orElse(Long.MAX_VALUE);
        List<String> overdue = timers.keySet().stream()
                .filter(nodeId -> awaitsVerdict(nodeId, now))
                .toList();
        if (overdue.isEmpty() || servers.isEmpty()) {
            withheld = 0;
            return null;
        }
        inquiredAt = now;
        inquiry = new Inquiry(serials.getAsLong(), now, overdue, new HashSet<>(servers));
        return new ToServer.Inquiry(inquiry.round(), overdue);
    }

    /** Takes one server's answer. The last of them brings the verdicts. */
    public List<Verdict> testify(ToLeader.Testimony testimony, long now) {
        testimony.silences().forEach((nodeId, silence) -> heard(nodeId, now - silence));
        Inquiry current = inquiry;
        if (current == null || current.round() != testimony.round()) {
            return List.of();
        }
        current.awaited().remove(testimony.from());
        if (!current.awaited().isEmpty()) {
            return List.of();
        }
        inquiry = null;
        return judge(
                current.nodeIds().stream()
                        .filter(nodeId -> awaitsVerdict(nodeId, current.at()))
                        .toList(),
                now);
    }

    private boolean awaitsVerdict(String nodeId, long now) {
        Timer timer = timers.get(nodeId);
        return timer != null && timer.deadline <= now && !stands(timer.verdict, now);
    }

    private List<Verdict> judge(List<String> silent, long now) {
        double perRation = Math.max(1, (double) fleet / NODES_PER_RATIONED_VERDICT);
        ration = Math.min(Math.max(FREE_VERDICTS, perRation), ration + perRation * (now - rationedAt) / RATION_MILLIS);
        rationedAt = now;
        List<Verdict> made = new ArrayList<>();
        for (String nodeId : silent) {
            if (ration < 1) {
                break;
            }
            ration--;
            Timer timer = requireNonNull(timers.get(nodeId));
            verdicts.remove(timer.verdict);
            timer.verdict = serials.getAsLong();
            timer.verdictAt = now;
            verdicts.put(timer.verdict, timer);
            made.add(new Verdict(nodeId, Duration.ofMillis(now - timer.heardAt), timer.verdict));
        }
        withheld = silent.size() - made.size();
        return made;
    }

    public int timed() {
        return timers.size();
    }

    /** How many nodes are silent and wait for a rationed verdict. */
    public int withheld() {
        return withheld;
    }
}
