package muster.actors.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import muster.protocol.control.MemoryCluster;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationCommand;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.evaluation.Trigger;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BrokerTest {
    private final MemoryCluster cluster = new MemoryCluster();
    private final AtomicLong serials = new AtomicLong();
    private final Broker broker = new Broker(serials::incrementAndGet);

    @BeforeEach
    void followTheView() {
        cluster.listen(update -> update.rows().stream()
                .filter(row -> row.table() == Table.EVALUATION)
                .forEach(row -> broker.follow(update.after(), row.key())));
    }

    private String register(String job, int priority) {
        return cluster.register(SampleJobs.service(job, 1).with(JobSpec::priority, priority));
    }

    private List<String> lendAll() {
        return Stream.generate(() -> broker.lend("server", 0))
                .takeWhile(Objects::nonNull)
                .map(Broker.Loan::evaluationId)
                .toList();
    }

    private void finish(String id, Evaluation... followUps) {
        EvaluationResult complete = EvaluationResult.of(
                EvaluationStatus.COMPLETE, "", cluster.view().index());
        cluster.must(
                new EvaluationCommand.Finish(cluster.view().evaluation(id).job(), id, complete, List.of(followUps)));
    }

    @Test
    void higherPriorityGoesFirstAndThenTheOlder() {
        String first = register("a", 50);
        String urgent = register("b", 80);
        String second = register("c", 50);

        assertThat(lendAll()).containsExactly(urgent, first, second);
    }

    @Test
    void aJobHasOneEvaluationOutAtATime() {
        String first = register("web", 50);
        String second = register("web", 50);
        assertThat(lendAll()).containsExactly(first);

        finish(first);

        assertThat(lendAll()).containsExactly(second);
    }

    @Test
    void aBlockedEvaluationWakesOnlyForCapacityThatItHasNotSeen() {
        String first = register("web", 50);
        EvaluationResult blocked = EvaluationResult.of(EvaluationStatus.BLOCKED, "", 10);
        finish(first, cluster.view().evaluation(first).followUp("blocked", Trigger.QUEUED_ALLOCS, null, blocked));

        broker.wake(cluster.now(), 10);
        assertThat(lendAll()).isEmpty();
        broker.wake(cluster.now(), 11);
        broker.stillBlocked(broker.lend("server", 0).serial(), 15);

        broker.wake(cluster.now(), 15);
        assertThat(lendAll()).isEmpty();
        broker.wake(cluster.now(), 16);
        assertThat(lendAll()).containsExactly("blocked");
    }

    @Test
    void aDelayedEvaluationWaitsForItsTime() {
        String first = register("web", 50);
        Instant due = cluster.now().plusSeconds(30);
        finish(
                first,
                cluster.view()
                        .evaluation(first)
                        .followUp("later", Trigger.ALLOC_FAILURE, due, EvaluationResult.PENDING));

        broker.wake(due.minusMillis(1), 0);
        assertThat(lendAll()).isEmpty();
        broker.wake(due, 0);
        assertThat(lendAll()).containsExactly("later");
    }

    @Test
    void aDeliveryThatWasLostIsRevokedAndMadeAgain() {
        String id = register("web", 50);
        Broker.Loan loan = broker.lend("server", 0);

        broker.reconcile("server", List.of(), Broker.DELIVERY_MILLIS);
        broker.reconcile("server", List.of(loan.serial()), Broker.DELIVERY_MILLIS + 1);
        assertThat(broker.isLent(loan.serial())).isTrue();

        broker.reconcile("server", List.of(), Broker.DELIVERY_MILLIS + 1);
        assertThat(broker.isLent(loan.serial())).isFalse();
        assertThat(lendAll()).containsExactly(id);
    }

    @Test
    void onlyAnEvaluationsOwnFailuresCountTowardGivingItUp() {
        String id = register("web", 50);
        List<Evaluation> hopeless = new ArrayList<>();
        for (boolean transientFault : List.of(true, false, true, true, false, false)) {
            hopeless.add(broker.nack(broker.lend("server", 0).serial(), transientFault, cluster.now()));
            assertThat(lendAll()).as("it backs off").isEmpty();
            cluster.advance(Duration.ofSeconds(5));
            broker.wake(cluster.now(), 0);
        }

        assertThat(hopeless)
                .containsExactly(null, null, null, null, null, cluster.view().evaluation(id));
    }
}
