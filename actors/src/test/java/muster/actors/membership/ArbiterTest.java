package muster.actors.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.actors.leader.Seat;
import muster.persistence.lease.ClusterRecord;
import muster.persistence.lease.Incarnation;
import org.junit.jupiter.api.Test;

class ArbiterTest {
    private static final Incarnation OLDEST = new Incarnation("a", 4648, 1);
    private static final Incarnation MIDDLE = new Incarnation("b", 4648, 2);
    private static final Incarnation YOUNGEST = new Incarnation("c", 4648, 3);
    private static final ClusterRecord HELD = ClusterRecord.NONE.takenBy(OLDEST);
    private static final Move WAIT = new Move.Wait();
    private static final Move TAKE = new Move.Take();

    private static Arbiter watching(Incarnation self, ClusterRecord record) {
        Arbiter arbiter = new Arbiter(self);
        arbiter.observe(record, 0);
        return arbiter;
    }

    private static List<Peer> allBut(Incarnation... silent) {
        return Stream.of(OLDEST, MIDDLE, YOUNGEST)
                .map(id -> new Peer(id, Peer.Standing.UP, List.of(silent).contains(id), false))
                .toList();
    }

    private static void assertTakesAt(long millis, Arbiter arbiter, List<Peer> members) {
        assertThat(arbiter.next(members, 0, millis - 1)).isNotEqualTo(TAKE);
        assertThat(arbiter.next(members, 0, millis)).isEqualTo(TAKE);
    }

    @Test
    void theFirstServerFoundsTheClusterAndTheNextJoinsIt() {
        assertThat(watching(OLDEST, ClusterRecord.NONE).next(List.of(), 0, 0)).isEqualTo(TAKE);
        assertThat(watching(MIDDLE, HELD).next(List.of(), 0, 0)).isEqualTo(new Move.Join(OLDEST));
    }

    @Test
    void serversOnNewAddressesFoundAClusterOnceTheOldRecordStopsBeating() {
        assertTakesAt(Arbiter.OUTSIDER_MILLIS, watching(new Incarnation("new", 1, 9), HELD), List.of());
    }

    @Test
    void theOldestSurvivorTakesOverWhenTheLeaseHasRunOut() {
        assertTakesAt(Seat.LEASE_MILLIS, watching(MIDDLE, HELD), allBut(OLDEST));
        assertTakesAt(Seat.LEASE_MILLIS + Arbiter.PER_RANK_MILLIS, watching(YOUNGEST, HELD), allBut(OLDEST));
    }

    @Test
    void theLastServerCarriesOnAloneAndRemovesTheRest() {
        Arbiter arbiter = watching(YOUNGEST, HELD);

        assertTakesAt(Seat.LEASE_MILLIS, arbiter, allBut(OLDEST, MIDDLE));
        assertThat(arbiter.toRemove(allBut(OLDEST, MIDDLE), 0)).containsExactly(OLDEST, MIDDLE);
    }

    @Test
    void aHolderThatIsOnlySlowGetsMoreTime() {
        assertTakesAt(Arbiter.REACHABLE_HOLDER_MILLIS, watching(MIDDLE, HELD), allBut());
    }

    @Test
    void aRecordThatWasHandedOverIsTakenAtOnceButNotByAnOutsider() {
        ClusterRecord handedOver = HELD.next(ClusterRecord.State.HANDED_OVER);

        assertThat(watching(MIDDLE, handedOver).next(allBut(), 0, 0)).isEqualTo(TAKE);
        assertThat(watching(MIDDLE, handedOver).next(List.of(), 0, 0)).isEqualTo(WAIT);
    }

    @Test
    void timeWithoutTheJournalDoesNotCountAgainstTheHolder() {
        Arbiter arbiter = watching(MIDDLE, HELD);
        arbiter.blink();
        assertThat(arbiter.next(allBut(), 0, 60_000)).isEqualTo(WAIT);

        arbiter.observe(HELD, 60_000);

        assertTakesAt(60_000 + Arbiter.REACHABLE_HOLDER_MILLIS, arbiter, allBut());
    }

    @Test
    void aServerThatCannotReachALiveHolderRejoinsRatherThanSplitTheCluster() {
        Arbiter arbiter = watching(MIDDLE, HELD);
        ClusterRecord record = HELD;
        List<Move> moves = new ArrayList<>();
        for (long now = 0; now <= Arbiter.CUT_OFF_MILLIS; now += 500) {
            record = record.next(ClusterRecord.State.HELD);
            arbiter.observe(record, now);
            moves.add(arbiter.next(allBut(OLDEST), now, now));
        }

        assertThat(moves.subList(0, 3)).containsOnly(WAIT);
        assertThat(moves.get(3)).isInstanceOf(Move.Rejoin.class);
    }

    @Test
    void aLeavingServerNeverTakesTheRecord() {
        List<Peer> members = List.of(
                new Peer(OLDEST, Peer.Standing.UP, true, true), new Peer(MIDDLE, Peer.Standing.LEAVING, false, false));

        assertThat(watching(MIDDLE, HELD).next(members, 0, 60_000)).isEqualTo(WAIT);
    }

    @Test
    void theHolderRemovesAMemberThatOthersCannotReachOnlyIfThatLasts() {
        Arbiter arbiter = watching(OLDEST, HELD);
        List<Peer> members = List.of(allBut().get(0), new Peer(MIDDLE, Peer.Standing.UP, false, true));

        assertThat(arbiter.toRemove(members, 0)).isEmpty();
        assertThat(arbiter.toRemove(members, Arbiter.DOUBTED_MILLIS)).containsExactly(MIDDLE);
    }
}
