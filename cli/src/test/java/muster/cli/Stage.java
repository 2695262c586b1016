package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import muster.cli.FakeAgent.Ran;
import muster.cli.api.Patience;
import muster.cli.terminal.Terminal;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.allocation.TaskState;
import muster.protocol.control.MemoryCluster;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.job.JobId;
import muster.protocol.journal.Origin;
import muster.protocol.row.Table;
import muster.scheduler.Garbage;
import muster.scheduler.GcPolicy;
import muster.scheduler.Plan;
import muster.scheduler.Scheduler;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.pcollections.TreePMap;

/** A cluster in memory with the real scheduler and API, on which a test plays the leader and then runs commands. */
public final class Stage implements AfterEachCallback {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    public final MemoryCluster cluster = new MemoryCluster();
    private final HttpServer server =
            HttpServer.start(HttpSettings.at(ANY_PORT, ANY_PORT).withConsul(ANY_PORT), cluster);
    private String input = "";

    public Stage withInput(String text) {
        input = text;
        return this;
    }

    public String index() {
        return String.valueOf(cluster.view().index());
    }

    /** Schedules, and plays clients that start whatever is placed. */
    public void settle() {
        schedule();
        cluster.view().nodes().entities().values().stream()
                .flatMap(node -> node.allocations().values().stream())
                .filter(allocation -> allocation.clientStatus() == ClientStatus.PENDING)
                .forEach(allocation -> cluster.report(allocation.id(), ClientStatus.RUNNING, null));
    }

    /** Plays the cluster's part again and again, for a command that waits on it. */
    public Ran runWhile(Runnable part, String... words) {
        CompletableFuture<Ran> command =
                CompletableFuture.supplyAsync(() -> run(words), task -> new Thread(task).start());
        while (!command.isDone()) {
            part.run();
            Patience.pause(Duration.ofMillis(10));
        }
        return command.join();
    }

    /** Evaluates each job that needs attention, and plans each open evaluation once. */
    public void schedule() {
        cluster.view().jobs().attention().forEach((job, attention) -> {
            Evaluation evaluation = Evaluation.pending(
                    cluster.newId(), cluster.view().currentVersion(JobId.fromKey(job)), attention.trigger());
            cluster.run(
                    new EvaluationCommand.Evaluate(evaluation, true),
                    Origin.of("leader").causedBy(attention.cause()));
        });
        for (String id : cluster.view().jobs().evaluations().keySet()) {
            Evaluation evaluation = cluster.view().evaluation(id);
            if (evaluation.isOpen()) {
                Plan plan = Scheduler.plan(cluster.view(), evaluation, cluster.now(), 1);
                Origin origin = Origin.of("scheduler")
                        .causedBy(cluster.view().stamp(Table.EVALUATION.row(id)).createIndex());
                Stream.of(plan.opening(), plan.nodes(), List.of(plan.closing()))
                        .forEach(commands -> commands.forEach(command -> cluster.run(command, origin)));
            }
        }
    }

    public void collectGarbage() {
        GcPolicy policy =
                new GcPolicy(Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO, Duration.ZERO);
        for (int round = 0; round < 3; round++) {
            Garbage.collect(cluster.view(), cluster.now(), policy, true)
                    .forEach(command -> cluster.run(command, Origin.of("gc")));
        }
    }

    public Allocation live(String job) {
        return cluster.view().allocationsOf(new JobId("default", job)).stream()
                .filter(Allocation::isLive)
                .findFirst()
                .orElseThrow();
    }

    public void exit(Allocation allocation, int code) {
        TaskEvent end = new TaskEvent(
                "Terminated", cluster.now(), "", false, TreePMap.singleton("exit_code", String.valueOf(code)));
        TaskState task =
                new TaskState(TaskState.Phase.DEAD, code != 0, 0, cluster.now(), cluster.now(), null, List.of(end));
        ClientStatus status = code == 0 ? ClientStatus.COMPLETE : ClientStatus.FAILED;
        ClientReport report = new ClientReport(99, status, "", TreePMap.singleton("main", task), null);
        cluster.must(new AllocationCommand.Report(allocation.nodeId(), TreePMap.singleton(allocation.id(), report)));
    }

    public Ran run(String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)),
                new PrintStream(out, true, StandardCharsets.UTF_8),
                new PrintStream(err, true, StandardCharsets.UTF_8),
                Map.of(
                        "NOMAD_ADDR",
                        "http://127.0.0.1:" + server.httpAddress().getPort(),
                        "CONSUL_HTTP_ADDR",
                        "127.0.0.1:" + server.consulAddress().getPort()),
                false);
        int code = Main.run(terminal, List.of(words));
        return new Ran(code, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** The output of a command that must succeed. */
    public String output(String... words) {
        Ran ran = run(words);
        assertThat(ran.code()).as(ran.err()).isZero();
        return ran.out();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        server.close();
    }
}
