package muster.it.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Origin;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvOperation;
import muster.protocol.node.Node;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.scheduler.Garbage;
import muster.scheduler.GcPolicy;
import muster.scheduler.Plan;
import muster.scheduler.Scheduler;

/** Services that keep running, batch jobs that come and go through the real scheduler and collector, and keys that change. */
final class Workload {
    static final int NODES = 50;
    static final int SERVICES = 100;
    static final int KEYS = 1_000;

    private static final int JOBS_BETWEEN_COLLECTIONS = 500;
    private static final int KEY_WRITES_A_JOB = 10;

    private final Chronicle chronicle;
    private final Random random = new Random(2);

    /** One of each batch job, which is long collected by the end. */
    final List<String> allocations = new ArrayList<>();

    Workload(Chronicle chronicle) {
        this.chronicle = chronicle;
    }

    void runTo(long index) {
        for (int node = 0; node < NODES; node++) {
            chronicle.write(
                    new NodeCommand.Register(SampleNodes.node("worker-" + node, 64_000, 262_144), Node.hashOf("s")),
                    Origin.of("client"));
        }
        for (int service = 0; service < SERVICES; service++) {
            start(SampleJobs.service("service-" + service, 20));
        }
        while (chronicle.state().index() < index) {
            List<Allocation> started = start(SampleJobs.batch("batch-" + allocations.size(), 4));
            started.forEach(allocation -> report(allocation, ClientStatus.COMPLETE));
            allocations.add(started.get(0).id());
            for (int i = 0; i < KEY_WRITES_A_JOB; i++) {
                KvOperation set = KvOperation.set("config/" + random.nextInt(KEYS), Bytes.utf8(Ids.next(random)));
                chronicle.write(KvCommand.Transact.of(set), Origin.ANONYMOUS);
            }
            if (allocations.size() % JOBS_BETWEEN_COLLECTIONS == 0) {
                collect();
                collect();
            }
        }
    }

    private List<Allocation> start(JobSpec spec) {
        String evaluation = Ids.next(random);
        chronicle.write(JobCommand.Register.of(spec, evaluation), Origin.ANONYMOUS);
        Plan plan = Scheduler.plan(chronicle.state(), chronicle.state().evaluation(evaluation), chronicle.now(), 1);
        Origin scheduler = Origin.of("scheduler")
                .causedBy(chronicle
                        .state()
                        .stamp(Table.EVALUATION.row(evaluation))
                        .createIndex());
        Stream.of(plan.opening(), plan.nodes(), List.of(plan.closing()))
                .forEach(commands -> commands.forEach(command -> chronicle.write(command, scheduler)));
        List<Allocation> placed = chronicle.state().allocationsOf(JobId.of(spec));
        placed.forEach(allocation -> report(allocation, ClientStatus.RUNNING));
        return placed;
    }

    private void report(Allocation placed, ClientStatus status) {
        Allocation allocation = chronicle.state().allocation(placed.id());
        chronicle.write(SampleNodes.report(allocation, status, true, chronicle.now()), Origin.of("client"));
    }

    private void collect() {
        Garbage.collect(chronicle.state(), chronicle.now(), GcPolicy.DEFAULT, true)
                .forEach(command -> chronicle.write(command, Origin.of("gc")));
    }
}
