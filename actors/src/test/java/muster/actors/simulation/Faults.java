package muster.actors.simulation;

import java.util.function.Consumer;
import java.util.stream.IntStream;

/** What goes wrong. Each fault heals by itself, often only after the heartbeat deadline. */
final class Faults {
    static final int LONGEST_MILLIS = 14_000;

    private final World world;

    Faults(World world) {
        this.world = world;
    }

    void strike() {
        // Half of the faults are aimed at the leader.
        int leader = world.servers.indexOf(world.holder);
        int number = leader >= 0 && world.random.nextBoolean() ? leader : world.random.nextInt(world.servers.size());
        SimulatedServer victim = world.servers.get(number);
        int lasting = 300 + world.random.nextInt(world.random.nextBoolean() ? 3000 : LONGEST_MILLIS - 300);
        switch (world.random.nextInt(10)) {
            case 0, 1 -> victim.pause(lasting);
            case 2 -> crash(number, lasting);
            case 3 -> during(lasting, broken -> victim.partitioned = broken);
            case 4 -> during(lasting, broken -> victim.cutFromJournal = broken);
            case 5 -> during(lasting, broken -> world.journalDown = broken);
            case 6 -> world.servers.forEach(server -> server.pause(lasting));
            case 7 -> IntStream.range(0, world.servers.size()).forEach(each -> crash(each, lasting + 500 * each));
            default -> world.shardRotation++;
        }
    }

    private void crash(int number, int lasting) {
        SimulatedServer victim = world.servers.get(number);
        victim.crash();
        world.timeline.after(lasting, () -> {
            if (world.servers.get(number) == victim) {
                world.restart(number);
            }
        });
    }

    private void during(int lasting, Consumer<Boolean> set) {
        set.accept(true);
        world.timeline.after(lasting, () -> set.accept(false));
    }
}
