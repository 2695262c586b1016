package muster.http.edge;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EncoreTest {
    private final AtomicLong now = new AtomicLong();
    private final AtomicInteger made = new AtomicInteger();
    private final Encore<String, String> encore = new Encore<>(key -> key + made.incrementAndGet(), now::get);

    @Test
    void aCrowdSharesTheWork() {
        IntStream.range(0, 1000).forEach(reader -> encore.of("news"));

        // Each garbage collection may cost one more.
        assertThat(made.get()).isLessThan(10);
    }

    @Test
    void anotherQuestionGetsItsOwnAnswer() {
        assertThat(encore.of("a")).isEqualTo("a1");
        assertThat(encore.of("b")).isEqualTo("b2");
        assertThat(encore.of("a")).isEqualTo("a3");
    }

    @Test
    void anOldAnswerIsNotRepeated() {
        encore.of("a");
        now.addAndGet(Encore.FRESH.toNanos() + 1);

        assertThat(encore.of("a")).isEqualTo("a2");
    }
}
