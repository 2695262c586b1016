package muster.it.bench;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.node.NodeInfo;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.rpc.AwaitCalls;
import muster.protocol.rpc.Heartbeat;
import muster.protocol.rpc.Register;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SendReports;
import muster.protocol.rpc.WireJson;
import org.pcollections.TreePMap;

/** A client that speaks the real protocol over three real connections, and only says that it runs what it is given. */
@SuppressWarnings("FutureReturnValueIgnored") // Its timers need no cancelling: each looks at whether it has stopped.
final class SimulatedClient {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
    private static final Duration RETRY = Duration.ofSeconds(5);

    private final NodeInfo info;
    private final Map<String, String> credentials;
    private final Line beats;
    private final Line orders;
    private final Line calls;
    private final Map<String, String> versionOfLive = new HashMap<>();
    private final SortedMap<String, ClientReport> unsent = new TreeMap<>();
    private long index;
    private long revision;
    private boolean reporting;
    private boolean following;
    private boolean stopped;

    SimulatedClient(NodeInfo info, InetSocketAddress server) {
        this.info = info;
        credentials = Map.of(Rpc.NODE_HEADER, info.id(), Rpc.SECRET_HEADER, "secret of " + info.id());
        beats = new Line(server);
        orders = new Line(server);
        calls = new Line(server);
    }

    void register(Runnable then) {
        insist(beats, Rpc.REGISTER, new Register(info), registered -> {
            beat();
            then.run();
        });
    }

    /** From now on it takes its allocations and reports on them. */
    void follow() {
        if (!following) {
            following = true;
            awaitOrders();
            awaitCalls();
        }
    }

    int running() {
        return versionOfLive.size();
    }

    void stop() {
        stopped = true;
        List.of(beats, orders, calls).forEach(Line::close);
    }

    private void beat() {
        insist(beats, Rpc.HEARTBEAT, new Heartbeat(), answer -> {
            if (answer.mustRegister()) {
                register(() -> {});
            } else {
                within(answer.leaderless() ? RETRY : answer.ttl(), this::beat);
            }
        });
    }

    private void awaitCalls() {
        insist(calls, Rpc.CALLS, new AwaitCalls(LONGEST_WAIT), answer -> awaitCalls());
    }

    private void awaitOrders() {
        List<String> known = versionOfLive.values().stream().distinct().toList();
        insist(orders, Rpc.ALLOCATIONS, new AwaitAllocations(index, known, LONGEST_WAIT), answer -> {
            index = Math.max(index, answer.index());
            answer.changed().forEach(this::obey);
            report();
            awaitOrders();
        });
    }

    private void obey(Allocation allocation) {
        boolean live = allocation.isLive();
        if (live) {
            versionOfLive.put(allocation.id(), allocation.version().key());
        } else if (versionOfLive.remove(allocation.id()) == null) {
            return;
        }
        Instant now = Instant.now();
        TaskEvent event = new TaskEvent(live ? "Started" : "Killed", now, "", false, TreePMap.empty());
        TaskState task = new TaskState(
                live ? TaskState.Phase.RUNNING : TaskState.Phase.DEAD,
                false,
                0,
                now,
                live ? null : now,
                null,
                List.of(event));
        String deployment = allocation.assignment().deploymentId();
        unsent.put(
                allocation.id(),
                new ClientReport(
                        ++revision,
                        live ? ClientStatus.RUNNING : ClientStatus.COMPLETE,
                        "",
                        TreePMap.singleton("task", task),
                        live && deployment != null ? new Health(deployment, true, now) : null));
    }

    private void report() {
        if (reporting || unsent.isEmpty()) {
            return;
        }
        reporting = true;
        SendReports reports = new SendReports(TreePMap.from(unsent));
        unsent.clear();
        insist(beats, Rpc.REPORTS, reports, stored -> {
            reporting = false;
            report();
        });
    }

    private <Q extends Record, A extends Record> void insist(Line line, Rpc<Q, A> rpc, Q request, Consumer<A> then) {
        if (stopped) {
            return;
        }
        line.send(new Call("POST", rpc.path(), credentials, WireJson.PLAIN.write(request)), answer -> {
            if (answer.succeeded()) {
                then.accept(WireJson.PLAIN.read(answer.body(), rpc.answer()));
            } else {
                within(RETRY, () -> insist(line, rpc, request, then));
            }
        });
    }

    /** Somewhere in the second half of the time, so that the clients spread out. */
    private static void within(Duration time, Runnable task) {
        long millis = ThreadLocalRandom.current().nextLong(time.toMillis() / 2, time.toMillis());
        Line.THREAD.schedule(task, millis, TimeUnit.MILLISECONDS);
    }
}
