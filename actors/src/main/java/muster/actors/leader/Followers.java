package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import muster.actors.wire.ToLeader;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerHealth;
import muster.protocol.control.ServerInfo;
import org.jspecify.annotations.Nullable;

/** The servers that say hello to the leader, its own among them, and what has been pushed to each. */
final class Followers {
    static final long LATE_MILLIS = 600;
    static final long LOST_MILLIS = ServerHealth.LONGEST_SILENCE.toMillis();

    private static final int WINDOW_BATCHES = 1024;
    private static final long WINDOW_BYTES = 8L << 20;

    /** Long enough for a restart. Servers hold no vote, so nothing is risked by forgetting one. */
    private static final long REMEMBERED_MILLIS = Duration.ofSeconds(45).toMillis();

    /** A view that takes longer to reach a batch is stuck or overloaded. */
    private static final long TRAILING_MILLIS = 5000;

    private static final int HOME_ADVANTAGE = 16;

    private record Sent(long sequence, int bytes) {}

    private static final class Follower {
        final ServerInfo server;
        final Deque<Sent> unconfirmed = new ArrayDeque<>();
        long unconfirmedBytes;
        long heardAt;
        int slots;
        long index;

        /** The last batch at {@code goalSetAt}, which the server has not yet said that it has. */
        long goal;

        long goalSetAt;
        String problem = "";
        long steadySince;

        /** Whether it is to be forgotten as soon as it is lost. */
        boolean dismissed;

        Follower(ServerInfo server) {
            this.server = server;
        }
    }

    private record Lost(ServerInfo server, long at, long heardAt, long index) {}

    private final SortedMap<String, Follower> byAddress = new TreeMap<>();
    private final SortedMap<String, Lost> lostByName = new TreeMap<>();
    private final SortedMap<String, ServerInfo> expectedByName = new TreeMap<>();
    private long expectedSince;

    /** Those of the servers that do not say hello will be listed as lost, as a leader that has crashed must be. */
    void expect(List<ServerInfo> servers, long now) {
        servers.forEach(server -> expectedByName.put(server.name(), server));
        expectedSince = now;
    }

    /** Takes the last batch that is committed, and returns whether the server is new. */
    boolean greet(ToLeader.Hello hello, long committed, long now) {
        boolean isNew = !byAddress.containsKey(hello.from());
        Follower follower = byAddress.computeIfAbsent(hello.from(), address -> new Follower(hello.server()));
        follower.heardAt = now;
        follower.slots = hello.slots();
        follower.index = hello.index();
        follower.dismissed = hello.leaving();
        if (isNew || hello.sequence() >= follower.goal) {
            follower.goal = committed;
            follower.goalSetAt = now;
        }
        String problem = problemOf(hello, now - follower.goalSetAt);
        if (isNew || problem.isEmpty() != follower.problem.isEmpty()) {
            follower.steadySince = now;
        }
        follower.problem = problem;
        while (!follower.unconfirmed.isEmpty()
                && follower.unconfirmed.getFirst().sequence() <= hello.sequence()) {
            follower.unconfirmedBytes -= follower.unconfirmed.removeFirst().bytes();
        }
        lostByName.remove(hello.server().name());
        expectedByName.remove(hello.server().name());
        return isNew;
    }

    private static String problemOf(ToLeader.Hello hello, long behindMillis) {
        if (hello.lacksJournal()) {
            return "it cannot reach the journal";
        }
        return behindMillis > TRAILING_MILLIS ? "its view trails the journal" : "";
    }

    /** After a pause of the leader's own, nobody's silence counts. */
    void excuse(long now) {
        byAddress.values().forEach(follower -> follower.heardAt = now);
        expectedSince = now;
    }

    /** Forgets the servers that have been silent for long, and returns their addresses. */
    List<String> dropLost(long now) {
        lostByName.values().removeIf(lost -> now - lost.at() > REMEMBERED_MILLIS);
        if (now - expectedSince > LOST_MILLIS) {
            expectedByName.forEach((name, server) -> lostByName.put(name, new Lost(server, now, expectedSince, 0)));
            expectedByName.clear();
        }
        List<String> lost = byAddress.entrySet().stream()
                .filter(entry -> now - entry.getValue().heardAt > LOST_MILLIS)
                .map(Map.Entry::getKey)
                .toList();
        for (String address : lost) {
            Follower gone = requireNonNull(byAddress.remove(address));
            ServerInfo server = gone.server;
            if (!gone.dismissed
                    && byAddress.values().stream()
                            .noneMatch(other -> other.server.name().equals(server.name()))) {
                lostByName.put(server.name(), new Lost(server, now, gone.heardAt, gone.index));
            }
        }
        return lost;
    }

    /** A server that is heard again afterwards stays. */
    void forget(String name) {
        byAddress.values().stream()
                .filter(follower -> follower.server.name().equals(name))
                .forEach(follower -> follower.dismissed = true);
        lostByName.remove(name);
        expectedByName.remove(name);
    }

    List<ServerInfo> late(long now) {
        return byAddress.values().stream()
                .filter(follower -> now - follower.heardAt > LATE_MILLIS)
                .map(follower -> follower.server)
                .toList();
    }

    Set<String> addresses() {
        return Collections.unmodifiableSet(byAddress.keySet());
    }

    /** Whether to push the batch to this server. One that is too far behind reads the log instead. */
    boolean admit(String address, StoredBatch batch) {
        Follower follower = requireNonNull(byAddress.get(address));
        if (follower.unconfirmed.size() >= WINDOW_BATCHES || follower.unconfirmedBytes >= WINDOW_BYTES) {
            return false;
        }
        follower.unconfirmed.add(new Sent(batch.sequence(), batch.body().size()));
        follower.unconfirmedBytes += batch.body().size();
        return true;
    }

    /**
     * A prompt server with a free slot. It is {@code home}, whose worker reaches the job without a message, unless another
     * has far less load.
     */
    @Nullable
    String workerNear(String home, ToIntFunction<String> loads, long now) {
        String best = null;
        int least = Integer.MAX_VALUE;
        for (Map.Entry<String, Follower> each : byAddress.entrySet()) {
            int load = loads.applyAsInt(each.getKey());
            int cost = each.getKey().equals(home) ? load - HOME_ADVANTAGE : load;
            if (now - each.getValue().heardAt <= LATE_MILLIS && load < each.getValue().slots && cost < least) {
                best = each.getKey();
                least = cost;
            }
        }
        return best;
    }

    /** By name. A server that has rejoined is here twice for a moment, and its later self counts. */
    List<ServerHealth> health(long now, Instant wall) {
        SortedMap<String, ServerHealth> byName = new TreeMap<>();
        for (Lost lost : lostByName.values()) {
            byName.put(
                    lost.server().name(),
                    new ServerHealth(
                            lost.server(),
                            false,
                            Duration.ofMillis(now - lost.heardAt()),
                            lost.index(),
                            "the leader does not hear it",
                            wall.minusMillis(now - lost.at())));
        }
        for (Follower each : byAddress.values()) {
            byName.merge(
                    each.server.name(),
                    new ServerHealth(
                            each.server,
                            true,
                            Duration.ofMillis(now - each.heardAt),
                            each.index,
                            each.problem,
                            wall.minusMillis(now - each.steadySince)),
                    BinaryOperator.minBy(Comparator.comparing(ServerHealth::silence)));
        }
        return List.copyOf(byName.values());
    }

    List<ClusterStatus.Member> members() {
        return Stream.concat(
                        byAddress.values().stream().map(follower -> new ClusterStatus.Member(follower.server, true)),
                        lostByName.values().stream().map(lost -> new ClusterStatus.Member(lost.server(), false)))
                .distinct()
                .toList();
    }
}
