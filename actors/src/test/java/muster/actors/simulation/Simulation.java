package muster.actors.simulation;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import muster.actors.GcSettings;
import muster.actors.duty.Collector;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.schema.Bytes;
import muster.scheduler.GcPolicy;

/** One seeded story: a calm start, a minute of faults under load, healing, and a clean-up. */
final class Simulation {
    static final GcSettings GC = new GcSettings(GcPolicy.DEFAULT, Duration.ofHours(1));

    private static final Duration CALM = Duration.ofSeconds(5);
    private static final Duration STORM = Duration.ofSeconds(45);
    private static final Duration RECOVERY = Duration.ofSeconds(35);
    private static final int CLIENTS = 4;

    private final World world;
    private final Timeline timeline;
    private final Users users;
    private final List<SimulatedClient> clients;

    Simulation(long seed, PlantedBug bug) {
        world = new World(seed, bug);
        timeline = world.timeline;
        users = new Users(world);
        clients = IntStream.range(0, CLIENTS)
                .mapToObj(n -> new SimulatedClient(world, "client-" + n))
                .toList();
    }

    /** Throws if a promise is broken. Returns the hash of the whole journal. */
    Bytes run() {
        timeline.runFor(CALM);
        users.submit(world.anyServer(), JobCommand.Register.of(Users.STEADY, Ids.next(world.random)), applied -> {});
        timeline.runFor(CALM);
        storm();
        timeline.runFor(RECOVERY.plusMillis(Faults.LONGEST_MILLIS));

        Promises promises = new Promises(world, users, clients);
        promises.onlyDeadNodesGoDown();
        promises.readersShareTheLeaderAndLeaveNothing();
        promises.acknowledgedWritesTookEffectOnce();
        promises.noNodeWasOvercommitted();
        promises.everyViewIsTheReplay();
        promises.tasksOutliveTheControlPlane();
        promises.workWasPlaced();

        purgeAndCollect();
        Promises.nothingIsLeft(world);
        return world.journal.batches.lastEntry().getValue().position().hash();
    }

    private void storm() {
        Faults faults = new Faults(world);
        long end = timeline.now() + STORM.toMillis();
        world.unreliability = world.random.nextInt(4) * 0.04;
        timeline.every(150, () -> {
            users.act();
            return timeline.now() < end;
        });
        for (int strikes = 3 + world.random.nextInt(8); strikes > 0; strikes--) {
            timeline.after(world.random.nextLong(STORM.toMillis()), faults::strike);
        }
        if (world.random.nextBoolean()) {
            SimulatedClient doomed = clients.get(world.random.nextInt(CLIENTS));
            timeline.after(world.random.nextLong(STORM.toMillis()), () -> doomed.dead = true);
        }
        timeline.runFor(STORM);
        world.unreliability = 0;
    }

    private void purgeAndCollect() {
        SimulatedServer server = world.anyServer();
        world.truth()
                .jobsStartingWith("")
                .forEach(job ->
                        users.submit(server, new JobCommand.Stop(job.id(), true, Ids.next(world.random)), done -> {}));
        timeline.runFor(CALM);
        new Collector(server.view, server.gateway.submissions(), GC, timeline.ticker, server).collect(true);
        timeline.runFor(Duration.ofSeconds(2));
    }
}
