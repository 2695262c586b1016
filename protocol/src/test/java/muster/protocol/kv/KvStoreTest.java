package muster.protocol.kv;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.protocol.catalog.SampleServices;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Decision;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.CommandId;
import muster.protocol.journal.Deliberation;
import muster.protocol.journal.Origin;
import muster.protocol.journal.Write;
import muster.protocol.kv.KvOperation.Verb;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.Test;

class KvStoreTest {
    private final MemoryCluster cluster = new MemoryCluster();

    @Test
    void aWriteThatChangesNothingIsNoChange() {
        long index = set("a", "1");
        assertThat(run(
                        KvOperation.set("a", Bytes.utf8("1")),
                        KvOperation.of(Verb.DELETE, "b"),
                        KvOperation.of(Verb.DELETE_TREE, "c")))
                .isEqualTo(new Outcome.Unchanged(index));
    }

    @Test
    void ofTwoChecksAndSetsInOneWriteOnlyTheFirstWins() {
        long index = set("a", "1");
        Deliberation write = new Deliberation(KvStore.ENTITY, store(), cluster.view(), cluster.now());
        Decision<?> first = write.consider(KvCommand.Transact.of(cas("a", "2", index)));
        write.adopt(new Write.Part(new CommandId(0, 0), Origin.ANONYMOUS, List.copyOf(first.events())));

        assertThat(first.events()).hasSize(1);
        assertThat(write.consider(KvCommand.Transact.of(cas("a", "3", index))).refusal())
                .isNotNull();
    }

    @Test
    void eachOperationSeesThoseBeforeIt() {
        long old = set("tree/a", "old");
        set("tree/b", "old");
        long index = run(
                        KvOperation.of(Verb.DELETE_TREE, "tree/"),
                        cas("tree/a", "new", 0),
                        KvOperation.of(Verb.CHECK_NOT_EXISTS, "tree/b"))
                .reached();

        assertThat(store().entries()).containsOnlyKeys("tree/a");
        assertThat(cluster.view().stamp(Table.KEY.row("tree/a")).createIndex())
                .isEqualTo(index)
                .isGreaterThan(old);
        assertThat(run(KvOperation.set("tree/a", Bytes.utf8("x")), cas("tree/a", "y", index)))
                .isInstanceOf(Refusal.class);
    }

    @Test
    void aDeletionRaisesOnlyTheIndexesOfReadsThatCoverIt() {
        long kept = set("kept/a", "1");
        set("gone/a", "1");
        long deleted = run(KvOperation.of(Verb.DELETE, "gone/a")).reached();

        assertThat(cluster.view().indexOf(Table.KEY.startingWith("gone/"))).isEqualTo(deleted);
        assertThat(cluster.view().indexOf(Table.KEY.startingWith("kept/"))).isEqualTo(kept);
        assertThat(cluster.view().indexOf(Table.KEY.row("never"))).isEqualTo(1);
    }

    @Test
    void tombstonesAreBoundedAndNoIndexGoesBackWhenTheyGo() {
        set("first", "1");
        long deleted = run(KvOperation.of(Verb.DELETE, "first")).reached();
        IntStream.range(0, 5000).forEach(n -> set("many/" + n, "1"));
        run(KvOperation.of(Verb.DELETE_TREE, "many/"));

        assertThat(cluster.view().stampsOf(Table.KEY).tombstones())
                .hasSizeLessThan(4097)
                .doesNotContainKey("first");
        assertThat(cluster.view().indexOf(Table.KEY.row("first"))).isGreaterThanOrEqualTo(deleted);
    }

    @Test
    void theLockDelayFollowsASessionsEndAndNotARelease() {
        Stream.of("one", "two", "three").forEach(this::createSession);
        assertThat(applied(Verb.LOCK, "leader", "one")).isTrue();
        assertThat(applied(Verb.UNLOCK, "leader", "one")).isTrue();
        assertThat(applied(Verb.LOCK, "leader", "two")).isTrue();

        cluster.must(new KvCommand.EndSession("two", "test"));
        cluster.advance(Duration.ofMillis(14_999));
        assertThat(applied(Verb.LOCK, "leader", "three")).isFalse();
        cluster.advance(Duration.ofMillis(1));
        assertThat(applied(Verb.LOCK, "leader", "three")).isTrue();
        assertThat(store().entries().get("leader").lockIndex()).isEqualTo(3);

        cluster.must(new KvCommand.EndSession("one", "test"));
        assertThat(store().lockDelays()).isEmpty();
        assertThat(store().entries().get("leader").session()).isEqualTo("three");
    }

    @Test
    void aPlainWriteKeepsTheLockAndADeletionDropsIt() {
        createSession("holder");
        applied(Verb.LOCK, "leader", "holder");
        set("leader", "overwritten");
        assertThat(store().entries().get("leader").session()).isEqualTo("holder");

        run(KvOperation.of(Verb.DELETE_TREE, ""));
        assertThat(store().locks()).isEmpty();
    }

    @Test
    void aSessionHoldsNoMoreKeysThanItsEndCanName() {
        createSession("greedy");
        long held = IntStream.range(100, 200)
                .filter(n -> applied(Verb.LOCK, n + "k".repeat(3997), "greedy"))
                .count();
        assertThat(held).isEqualTo(Transaction.MOST_LOCKED_CHARACTERS / 4000);
    }

    private void createSession(String id) {
        cluster.must(new KvCommand.CreateSession(SampleServices.session(id, "node", Duration.ZERO)));
    }

    private boolean applied(Verb verb, String key, String session) {
        return run(new KvOperation(verb, key, Bytes.EMPTY, 0, 0, session)) instanceof Outcome.Applied;
    }

    private static KvOperation cas(String key, String value, long index) {
        return new KvOperation(Verb.CAS, key, Bytes.utf8(value), 0, index, "");
    }

    private long set(String key, String value) {
        return run(KvOperation.set(key, Bytes.utf8(value))).reached();
    }

    private Outcome run(KvOperation... operations) {
        return cluster.run(KvCommand.Transact.of(operations));
    }

    private KvStore store() {
        return cluster.view().kv().store();
    }

    @Test
    void manyLockDelaysAllHoldAndAreForgottenInTime() {
        for (int n = 0; n < 1500; n++) {
            createSession("s" + n);
            applied(Verb.LOCK, "lock/" + n, "s" + n);
            cluster.must(new KvCommand.EndSession("s" + n, "test"));
            cluster.advance(Duration.ofMillis(50));
        }

        assertThat(store().lockDelays()).containsKeys("lock/1201", "lock/1499").hasSizeBetween(300, 600);
    }
}
