package muster.actors.simulation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import muster.persistence.Stages;
import muster.protocol.control.Consistency;
import muster.protocol.entity.Command;
import muster.protocol.entity.Ids;
import muster.protocol.entity.Outcome;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Origin;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.variable.Variable;
import muster.protocol.variable.VariableCommand;
import muster.protocol.view.ClusterState;
import org.pcollections.TreePMap;

/** Callers who write and read through any server, and remember what they were told. */
final class Users {
    static final String COUNTER = Variable.key("default", "counter");
    static final JobSpec STEADY = SampleJobs.withResources(SampleJobs.service("steady", 3), 100, 128);

    private static final int JOBS = 3;
    private static final int READERS = 20;

    /** A check-and-set that was acknowledged, with the value that it wrote. */
    record Increment(int value, long index) {}

    /** A read, and the highest index acknowledged before it began. */
    record Read(long mustSee, long saw) {}

    final List<Increment> increments = new ArrayList<>();
    final SortedMap<Long, Command<?>> acknowledged = new TreeMap<>();
    final List<Read> reads = new ArrayList<>();
    /** For each storm of reads at one server, how many different answers it was waiting for. */
    final List<Integer> questionsPerStorm = new ArrayList<>();
    /** Requests that are unanswered, by the server that has them. */
    final Map<SimulatedServer, AtomicInteger> open = new LinkedHashMap<>();

    private final World world;
    private int remarks;

    Users(World world) {
        this.world = world;
    }

    void act() {
        SimulatedServer server = world.anyServer();
        server.execute(() -> {
            switch (world.random.nextInt(8)) {
                case 0 -> changeJob(server);
                case 1 -> remark(server);
                case 2, 3, 4 -> increment(server);
                default -> readInAStorm(server);
            }
        });
    }

    /** Some of these jobs do not fit beside each other, so plans compete and evaluations block. */
    private void changeJob(SimulatedServer server) {
        String name = "job-" + world.random.nextInt(JOBS);
        JobSpec spec = SampleJobs.withResources(
                SampleJobs.service(name, 1 + world.random.nextInt(4)), 100, 400 + 400 * world.random.nextInt(2));
        submit(
                server,
                world.chance(0.2)
                        ? new JobCommand.Stop(JobId.of(spec), world.random.nextBoolean(), Ids.next(world.random))
                        : JobCommand.Register.of(spec, Ids.next(world.random)),
                applied -> {});
    }

    /** A command that would take effect twice if it were decided twice. */
    private void remark(SimulatedServer server) {
        submit(
                server,
                new JobCommand.Scale(
                        JobId.of(STEADY), SampleJobs.GROUP, null, "remark " + remarks++, false, "", "", null),
                applied -> {});
    }

    private void increment(SimulatedServer server) {
        ClusterState state = server.view.state();
        int value = valueOf(state.variables().get(COUNTER)) + 1;
        Variable next = new Variable("default", "counter", TreePMap.singleton("value", String.valueOf(value)));
        long expected = state.stamp(Table.VARIABLE.row(COUNTER)).modifyIndex();
        submit(
                server,
                new VariableCommand.Put(next, expected),
                applied -> increments.add(new Increment(value, applied.first())));
    }

    static int valueOf(Variable counter) {
        return counter == null ? 0 : Integer.parseInt(counter.items().get("value"));
    }

    private void readInAStorm(SimulatedServer server) {
        long mustSee = acknowledged.isEmpty() ? 0 : acknowledged.lastKey();
        Consistency consistency = world.chance(0.2) ? Consistency.CONSISTENT : Consistency.DEFAULT;
        Set<CompletionStage<ClusterState>> answers = new LinkedHashSet<>();
        IntStream.range(0, READERS).forEach(n -> answers.add(server.gateway.read(consistency)));
        answers.removeIf(answer -> answer.toCompletableFuture().isCompletedExceptionally());
        questionsPerStorm.add(answers.size());
        answers.forEach(answer -> await(server, answer, state -> reads.add(new Read(mustSee, state.index()))));
    }

    void submit(SimulatedServer server, Command<?> command, Consumer<Outcome.Applied> onApplied) {
        await(server, server.gateway.submissions().submit(command, Origin.ANONYMOUS), outcome -> {
            if (outcome instanceof Outcome.Applied applied) {
                acknowledged.put(applied.first(), command);
                onApplied.accept(applied);
            }
        });
    }

    private <T> void await(SimulatedServer server, CompletionStage<T> request, Consumer<T> onAnswer) {
        AtomicInteger waiting = open.computeIfAbsent(server, key -> new AtomicInteger());
        waiting.incrementAndGet();
        Stages.whenDone(
                request,
                answer -> {
                    waiting.decrementAndGet();
                    onAnswer.accept(answer);
                },
                failure -> waiting.decrementAndGet());
    }
}
