package muster.actors.leader;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import muster.actors.wire.ToLeader;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.ServerInfo;
import org.jspecify.annotations.Nullable;

/** The servers that say hello to the leader, its own among them, and what has been pushed to each. */
final class Followers {
    static final long LATE_MILLIS = 600;
    static final long LOST_MILLIS = 2500;

    private static final int WINDOW_BATCHES = 1024;
    private static final long WINDOW_BYTES = 8L << 20;

    /** Long enough for a restart. Servers hold no vote, so nothing is risked by forgetting one. */
    private static final long REMEMBERED_MILLIS = Duration.ofSeconds(45).toMillis();

    private record Sent(long sequence, int bytes) {}

    private static final class Follower {
        final ServerInfo server;
        final Deque<Sent> unconfirmed = new ArrayDeque<>();
        long unconfirmedBytes;
        long heardAt;
        int slots;

        Follower(ServerInfo server) {
            this.server = server;
        }
    }

    private record Lost(ServerInfo server, long at) {}

    private final SortedMap<String, Follower> byAddress = new TreeMap<>();
    private final SortedMap<String, Lost> lostByName = new TreeMap<>();

    /** Returns whether the server is new. */
    boolean greet(ToLeader.Hello hello, long now) {
        boolean isNew = !byAddress.containsKey(hello.from());
        Follower follower = byAddress.computeIfAbsent(hello.from(), address -> new Follower(hello.server()));
        follower.heardAt = now;
        follower.slots = hello.slots();
        while (!follower.unconfirmed.isEmpty()
                && follower.unconfirmed.getFirst().sequence() <= hello.sequence()) {
            follower.unconfirmedBytes -= follower.unconfirmed.removeFirst().bytes();
        }
        lostByName.remove(hello.server().name());
        return isNew;
    }

    /** After a pause of the leader's own, nobody's silence counts. */
    void excuse(long now) {
        byAddress.values().forEach(follower -> follower.heardAt = now);
    }

    /** Forgets the servers that have been silent for long, and returns their addresses. */
    List<String> dropLost(long now) {
        lostByName.values().removeIf(lost -> now - lost.at() > REMEMBERED_MILLIS);
        List<String> lost = byAddress.entrySet().stream()
                .filter(entry -> now - entry.getValue().heardAt > LOST_MILLIS)
                .map(Map.Entry::getKey)
                .toList();
        for (String address : lost) {
            ServerInfo server = requireNonNull(byAddress.remove(address)).server;
            if (byAddress.values().stream()
                    .noneMatch(other -> other.server.name().equals(server.name()))) {
                lostByName.put(server.name(), new Lost(server, now));
            }
        }
        return lost;
    }

    void forget(String name) {
        lostByName.remove(name);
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

    /** The prompt server with a free slot and the least load; {@code preferred} among equals. */
    @Nullable
    String idlest(ToIntFunction<String> loads, String preferred, long now) {
        return byAddress.entrySet().stream()
                .filter(entry -> now - entry.getValue().heardAt <= LATE_MILLIS)
                .filter(entry -> loads.applyAsInt(entry.getKey()) < entry.getValue().slots)
                .map(Map.Entry::getKey)
                .min(Comparator.comparingInt(loads).thenComparing(address -> !address.equals(preferred)))
                .orElse(null);
    }

    List<ClusterStatus.Member> members() {
        return Stream.concat(
                        byAddress.values().stream().map(follower -> new ClusterStatus.Member(follower.server, true)),
                        lostByName.values().stream().map(lost -> new ClusterStatus.Member(lost.server(), false)))
                .distinct()
                .toList();
    }
}
