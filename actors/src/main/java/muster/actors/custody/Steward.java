package muster.actors.custody;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import muster.actors.gateway.Gateway;
import muster.actors.leader.Custody;
import muster.actors.time.Threads;
import muster.actors.view.View;
import muster.actors.wire.ToLeader;
import muster.persistence.Stages;
import muster.persistence.checkpoint.SnapshotFile;
import muster.persistence.history.JournalReader;
import muster.persistence.history.Storage;
import muster.protocol.control.Consistency;
import muster.protocol.control.Operations;
import muster.protocol.control.ServerHealth;
import muster.protocol.control.ServerInfo;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.journal.Origin;
import muster.protocol.journal.RestoreSnapshot;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.settings.Keyring;
import muster.protocol.settings.KeyringCommand;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out operators' requests about keys and snapshots, and the leader's. What blocks runs on a thread of its own. */
public final class Steward implements Operations, Custody, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);

    /** Each holds a whole state in memory. */
    private static final int MOST_WAITING = 8;

    private static final Duration ACTIVATION_PATIENCE = Duration.ofSeconds(10);
    private static final Duration CHECKPOINT_PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

    private final ServerInfo self;
    private final KeyKeeper keys;
    private final Gateway gateway;
    private final View view;
    private final Supplier<Storage> storage;
    private final ExecutorService files = Threads.pool("snapshot", 1, MOST_WAITING);
    private final ExecutorService loads = Threads.pool("restore", 1, 1024);
    private final ExecutorService keyWork = Threads.pool("keyring", 2, MOST_WAITING);

    /** Takes a supplier that throws {@link UnavailableException} until the journal has been reached. */
    public Steward(ServerInfo self, KeyKeeper keys, Gateway gateway, View view, Supplier<Storage> storage) {
        this.self = self;
        this.keys = keys;
        this.gateway = gateway;
        this.view = view;
        this.storage = storage;
    }

    @Override
    public String makeFirstKey() {
        return keys.make();
    }

    @Override
    public void shareWith(String address) {
        keys.shareWith(address);
    }

    @Override
    public CompletionStage<ClusterState> load(SnapshotRestored restore) {
        return CompletableFuture.supplyAsync(() -> view.annex().stateOf(restore), loads);
    }

    @Override
    public CompletionStage<Rotation> rotateKey(@Nullable Instant due, boolean full, Origin origin) {
        return gateway.read(Consistency.DEFAULT)
                .thenApplyAsync(
                        state -> {
                            String id = keys.make();
                            Outcome outcome = submit(
                                    new KeyringCommand.Add(id, requireNonNullElse(due, Instant.now()), full), origin);
                            if (due == null && !(outcome instanceof Refusal)) {
                                await(
                                        () -> view.state()
                                                .settings()
                                                .keyring()
                                                .active()
                                                .equals(id),
                                        ACTIVATION_PATIENCE);
                            }
                            return new Rotation(id, outcome);
                        },
                        keyWork);
    }

    @Override
    public CompletionStage<Outcome> removeKey(String id, boolean force, Origin origin) {
        return gateway.read(Consistency.DEFAULT)
                .thenApplyAsync(
                        state -> {
                            Keyring.Key key = state.settings().keyring().keys().get(id);
                            Refusal objection = key != null && key.isInactive()
                                    ? objectionToRemoving(
                                            key, state.stamp(key.row()).modifyIndex(), force)
                                    : null;
                            return objection != null ? objection : submit(new KeyringCommand.Remove(id), origin);
                        },
                        keyWork);
    }

    private @Nullable Refusal objectionToRemoving(Keyring.Key key, long retiredAt, boolean force) {
        if (!force
                && key.state() == Keyring.State.RETIRED
                && new JournalReader(storage.get()).floor().index() < retiredAt) {
            return new Refusal(
                    Refusal.Code.CONFLICT,
                    "the key still opens secrets within the journal's retention: to give those up, rotate with full or remove it with force");
        }
        BooleanSupplier rewritten = () -> storage.get().checkpoints().list().stream()
                .anyMatch(manifest -> manifest.position().index() >= retiredAt);
        return await(rewritten, CHECKPOINT_PATIENCE)
                ? null
                : new Refusal(
                        Refusal.Code.CONFLICT, "the state has not yet been written with the newer key: try again soon");
    }

    @Override
    public CompletionStage<byte[]> snapshotOf(ClusterState state) {
        return CompletableFuture.supplyAsync(
                () -> new SnapshotFile(self.region(), self.version(), state).write(), files);
    }

    @Override
    public CompletionStage<Outcome> restore(byte[] file, Origin origin) {
        return gateway.read(Consistency.DEFAULT)
                .thenApplyAsync(
                        present -> {
                            ClusterState state;
                            try {
                                state = SnapshotFile.read(file).state();
                            } catch (IllegalArgumentException e) {
                                return new Refusal(Refusal.Code.INVALID, Stages.messageOf(e));
                            }
                            Outcome outcome = submit(
                                    new RestoreSnapshot(
                                            storage.get().checkpoints().stage(state, present, Instant.now())),
                                    origin);
                            if (outcome instanceof Outcome.Applied applied) {
                                LOG.info(
                                        "restored the snapshot of index {} as entry {}", state.index(), applied.last());
                            }
                            return outcome;
                        },
                        files);
    }

    @Override
    public List<ServerHealth> servers() {
        return gateway.contact().servers();
    }

    @Override
    public void forgetServer(String name) {
        gateway.contact().tell(new ToLeader.Forget(gateway.contact().self(), name));
    }

    private Outcome submit(Command<?> command, Origin origin) {
        return Stages.await(gateway.submissions().submit(command, origin));
    }

    private static boolean await(BooleanSupplier condition, Duration patience) {
        long until = System.nanoTime() + patience.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - until > 0 || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    @Override
    public void close() {
        Stream.of(files, loads, keyWork).forEach(ExecutorService::shutdownNow);
    }
}
