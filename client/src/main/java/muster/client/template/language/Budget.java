package muster.client.template.language;

import java.time.Duration;
import java.util.List;
import muster.client.template.value.Dict;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.text.Durations;

/** What one rendering may use up. It ends a template that would never finish, or would fill the agent's memory. */
public final class Budget {
    private static final Duration USUAL_TIME = Duration.ofSeconds(30);
    private static final long USUAL_STEPS = 20_000_000;
    private static final long USUAL_BYTES = 256L << 20;
    private static final int MOST_DEPTH = 300;
    private static final int ELEMENT_BYTES = 16;

    private final Duration time;
    private final long steps;
    private final long bytes;
    private final long started = System.nanoTime();
    private long stepsTaken;
    private long bytesMade;
    private int depth;

    public Budget(Duration time, long steps, long bytes) {
        this.time = time;
        this.steps = steps;
        this.bytes = bytes;
    }

    public static Budget usual() {
        return new Budget(USUAL_TIME, USUAL_STEPS, USUAL_BYTES);
    }

    void step() {
        if (++stepsTaken > steps) {
            throw new ValueException("rendering takes more than %d steps".formatted(steps));
        }
    }

    /** Accounts for a call and the value that it made. Calls are the only steps that can be slow. */
    Object charge(Object made) {
        if (made instanceof String text) {
            bytesMade += Values.checkLength(text.length());
        } else if (made instanceof List<?> list) {
            bytesMade += (long) ELEMENT_BYTES * Values.checkCount(list.size());
        } else if (made instanceof Dict) {
            bytesMade += ELEMENT_BYTES;
        }
        if (bytesMade > bytes) {
            throw new ValueException("rendering makes more than %d MiB of values".formatted(bytes >> 20));
        }
        if (System.nanoTime() - started > time.toNanos()) {
            throw new ValueException("rendering takes longer than " + Durations.format(time));
        }
        return made;
    }

    void descend() {
        if (++depth > MOST_DEPTH) {
            throw new ValueException("templates and blocks nest more than %d deep".formatted(MOST_DEPTH));
        }
    }

    void ascend() {
        depth--;
    }
}
