package muster.client.task.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class StepsTest {
    private final List<String> ran = new ArrayList<>();
    private final CompletableFuture<Boolean> waiting = new CompletableFuture<>();
    private final CompletableFuture<Boolean> all = Steps.inOrder(
            List.of(() -> waiting, () -> CompletableFuture.completedFuture(ran.add("second"))), Runnable::run);

    @Test
    void aStepWaitsForTheOneBefore() {
        assertThat(ran).isEmpty();

        waiting.complete(true);

        assertThat(ran).containsExactly("second");
        assertThat(all).isCompleted();
    }

    @Test
    void aFailureEndsTheSequence() {
        waiting.completeExceptionally(new RecoverableFailure("no luck"));

        assertThatThrownBy(all::join).hasCauseInstanceOf(RecoverableFailure.class);
        assertThat(ran).isEmpty();
    }

    @Test
    void cancellingReachesTheStepThatWaits() {
        all.cancel(false);

        assertThat(waiting).isCancelled();
        assertThat(ran).isEmpty();
    }
}
