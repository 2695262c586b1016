package muster.actors.membership;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.actors.leader.Seat;
import muster.actors.time.Ticker;
import muster.persistence.lease.ClusterRecord;
import muster.persistence.lease.Incarnation;
import org.jspecify.annotations.Nullable;

/**
 * Settles failures and partitions by the cluster record: the side that holds it is the cluster, however few servers that
 * is. The holder removes members it cannot reach, and a server that cannot reach a live holder removes itself.
 *
 * <p>It is told the time and does no I/O. Its mistakes cost only time, since the log fences every writer.
 */
public final class Arbiter {
    /** A holder that its peers can reach is probably just slow, so it gets this long to renew. */
    static final long REACHABLE_HOLDER_MILLIS = 5000;
    /** Longer than a surviving member needs, so that a newcomer does not found a second cluster beside it. */
    static final long OUTSIDER_MILLIS = 3000;
    /** The holder's port is now this server's, so it is dead. */
    static final long OWN_PREDECESSOR_MILLIS = 1500;
    /** How long each member waits for the next older one, which may have lost the journal. */
    static final long PER_RANK_MILLIS = 2000;

    static final long CUT_OFF_MILLIS = 1500;
    static final long UNSERVED_MILLIS = 15_000;
    static final long DOUBTED_MILLIS = 5000;

    private final Incarnation self;
    private final Map<Incarnation, Long> doubtedSince = new HashMap<>();
    private ClusterRecord record = ClusterRecord.NONE;
    private boolean watching;
    private long unchangedSince;
    private long followingSince;
    private long apartSince = Ticker.NEVER;

    public Arbiter(Incarnation self) {
        this.self = self;
    }

    public ClusterRecord record() {
        return record;
    }

    /** Notes the record as it was just read or written. */
    public void observe(ClusterRecord seen, long now) {
        if (!watching || seen.term() != record.term()) {
            followingSince = now;
            apartSince = Ticker.NEVER;
        }
        if (!watching || seen.beat() != record.beat()) {
            unchangedSince = now;
        }
        record = seen;
        watching = true;
    }

    /** This server was paused or lost the journal. So may the others have been, so what it has timed is void. */
    public void blink() {
        watching = false;
        doubtedSince.clear();
    }

    public long staleFor(long now) {
        return watching ? now - unchangedSince : 0;
    }

    /**
     * Decides for a server that does not hold the record.
     *
     * @param members oldest first, this server included; none if it is in no cluster
     * @param leaderSilence how long ago a leader last answered it
     */
    public Move next(List<Peer> members, long leaderSilence, long now) {
        if (!watching) {
            return new Move.Wait();
        }
        if (members.isEmpty()) {
            followingSince = now;
            return asOutsider(now);
        }
        Peer holder = find(members, record.holder());
        boolean apart = holder == null || holder.silent();
        boolean leaving = holder != null && holder.standing() == Peer.Standing.LEAVING;
        if (staleFor(now) >= patienceWith(members, apart || leaving)) {
            return new Move.Take();
        }
        if (!apart || record.state() != ClusterRecord.State.HELD) {
            apartSince = Ticker.NEVER;
        } else if (apartSince == Ticker.NEVER) {
            apartSince = now;
        }
        // Only a renewal made well after the parting shows that the holder lives on without this server.
        if (apartSince != Ticker.NEVER && unchangedSince - apartSince >= CUT_OFF_MILLIS) {
            return new Move.Rejoin(
                    "the leader, %s, is alive and out of this server's reach".formatted(record.holder()));
        }
        if (Math.min(leaderSilence, unchangedSince - followingSince) >= UNSERVED_MILLIS) {
            return new Move.Rejoin("the leader, %s, does not answer this server".formatted(record.holder()));
        }
        return new Move.Wait();
    }

    private Move asOutsider(long now) {
        Incarnation holder = record.holder();
        boolean ownPredecessor = holder.host().equals(self.host()) && holder.port() == self.port();
        if (record.state() == ClusterRecord.State.VACANT
                || staleFor(now) >= (ownPredecessor ? OWN_PREDECESSOR_MILLIS : OUTSIDER_MILLIS)) {
            return new Move.Take();
        }
        return ownPredecessor || record.state() != ClusterRecord.State.HELD ? new Move.Wait() : new Move.Join(holder);
    }

    /** How long the record must go unrenewed before this member takes it. The oldest goes first, as singletons do. */
    private long patienceWith(List<Peer> members, boolean holderGone) {
        int rank = members.stream()
                .filter(peer -> !peer.silent() && peer.standing() != Peer.Standing.LEAVING)
                .map(Peer::id)
                .filter(id -> !id.equals(record.holder()))
                .toList()
                .indexOf(self);
        if (rank < 0) {
            return Long.MAX_VALUE;
        }
        long base = holderGone ? Seat.LEASE_MILLIS : REACHABLE_HOLDER_MILLIS;
        return (record.state() == ClusterRecord.State.HELD ? base : 0) + rank * PER_RANK_MILLIS;
    }

    /** The members that the holder removes. An older one must go too, or the singleton would run there. */
    public List<Incarnation> toRemove(List<Peer> members, long now) {
        doubtedSince
                .keySet()
                .retainAll(members.stream().filter(Peer::doubted).map(Peer::id).toList());
        Peer own = find(members, self);
        boolean older = own != null && own.standing() == Peer.Standing.UP;
        List<Incarnation> unwanted = new ArrayList<>();
        for (Peer peer : members) {
            if (peer.id().equals(self)) {
                older = false;
                continue;
            }
            boolean longDoubted =
                    peer.doubted() && now - doubtedSince.computeIfAbsent(peer.id(), id -> now) >= DOUBTED_MILLIS;
            if (peer.silent() || longDoubted || (older && peer.standing() == Peer.Standing.UP)) {
                unwanted.add(peer.id());
            }
        }
        return unwanted;
    }

    private static @Nullable Peer find(List<Peer> members, Incarnation id) {
        return members.stream().filter(peer -> peer.id().equals(id)).findFirst().orElse(null);
    }
}
