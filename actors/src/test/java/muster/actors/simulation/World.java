package muster.actors.simulation;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import muster.actors.HeartbeatSettings;
import muster.actors.time.Ticker;
import muster.actors.wire.KryoSerializer;
import muster.actors.wire.Wire;
import muster.persistence.Stages;
import muster.persistence.history.MemoryJournal;
import muster.persistence.log.Annex;
import muster.persistence.log.Snapshot;
import muster.persistence.log.StoredBatch;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.EntityId;
import muster.protocol.view.ClusterState;

/**
 * Three servers, their network and their journal. Everything between a request and the log is the real code; Pekko's
 * membership and sharding are replaced by a model that is free to host an entity twice.
 */
final class World {
    static final HeartbeatSettings HEARTBEATS =
            new HeartbeatSettings(Duration.ofSeconds(2), Duration.ofSeconds(6), null, 50);
    private static final int SERVERS = 3;

    final Timeline timeline = new Timeline();
    final MemoryJournal journal = new MemoryJournal();
    final List<SimulatedServer> servers = new ArrayList<>();
    final Random random;
    final PlantedBug bug;

    /** The share of messages, and of journal calls, that go wrong. */
    double unreliability;

    boolean journalDown;
    int shardRotation;
    SimulatedServer holder;
    long term;
    long renewedAt = Ticker.NEVER;
    private int starts;
    private Snapshot truth = Snapshot.EMPTY;

    World(long seed, PlantedBug bug) {
        random = new Random(seed);
        this.bug = bug;
        for (int n = 0; n < SERVERS; n++) {
            servers.add(new SimulatedServer(this, "server-" + n, starts++));
        }
    }

    void restart(int number) {
        servers.get(number).crash();
        servers.set(number, new SimulatedServer(this, "server-" + number, starts++));
    }

    SimulatedServer anyServer() {
        return servers.get(random.nextInt(SERVERS));
    }

    /** The state at the log's end. */
    ClusterState truth() {
        for (StoredBatch batch :
                journal.batches.tailMap(truth.position().sequence(), false).values()) {
            truth = truth.followedBy(batch, Annex.NONE);
        }
        return truth.state();
    }

    SimulatedServer at(String address) {
        return servers.stream()
                .filter(server -> server.self().equals(address))
                .findFirst()
                .orElse(null);
    }

    /** Where sharding would have the entity now. Copies elsewhere live on, with whatever state they had. */
    SimulatedServer hostOf(EntityId entity, SimulatedServer sender) {
        List<SimulatedServer> hosts = servers.stream()
                .filter(server -> server.isAwake() && sender.reaches(server))
                .toList();
        return hosts.isEmpty()
                ? null
                : hosts.get(Math.floorMod(entity.toString().hashCode() + shardRotation, hosts.size()));
    }

    /** Delivers a message after a delay, perhaps twice, perhaps never, and sometimes by way of its bytes. */
    <M extends Wire> void send(
            SimulatedServer from, SimulatedServer to, M message, Class<M> type, Consumer<M> receiver) {
        if (to == null || !from.reaches(to) || chance(unreliability)) {
            return;
        }
        M received = chance(0.05)
                ? type.cast(KryoSerializer.MESSAGES.decode(KryoSerializer.MESSAGES.encode(message)))
                : message;
        for (int copies = chance(unreliability) ? 2 : 1; copies > 0; copies--) {
            timeline.after(delay(), () -> to.execute(() -> receiver.accept(received)));
        }
    }

    /** A call can fail before or after it lands, and can land after its caller has given up. */
    CompletionStage<?> callJournal(SimulatedServer caller, Supplier<CompletionStage<?>> call) {
        CompletableFuture<Object> answer = new CompletableFuture<>();
        Runnable fail = () -> caller.execute(() -> answer.completeExceptionally(new UnavailableException("timed out")));
        if (!caller.reachesJournal()) {
            timeline.after(800, fail);
        } else if (chance(unreliability)) {
            timeline.after(random.nextInt(800), fail);
            if (random.nextBoolean()) {
                timeline.after(random.nextInt(3000), () -> Stages.await(call.get()));
            }
        } else {
            timeline.after(delay(), () -> {
                Object result = Stages.await(call.get());
                timeline.after(delay(), () -> caller.execute(() -> answer.complete(result)));
            });
        }
        return answer;
    }

    private long delay() {
        return chance(unreliability / 4) ? random.nextInt(1500) : 1 + random.nextInt(4);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }
}
