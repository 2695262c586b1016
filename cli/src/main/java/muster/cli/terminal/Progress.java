package muster.cli.terminal;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Says what a start is waiting for, when that changes and every few seconds, so that silence never looks like a hang. */
public final class Progress {
    private static final Duration REMINDER = Duration.ofSeconds(5);

    private final Consumer<String> out;
    private final long start = System.nanoTime();
    private String subject = "";
    private long saidAt = start;

    public Progress(Consumer<String> out) {
        this.out = out;
    }

    /** For work that is usually over at once: says nothing for the first few seconds. */
    public void stillAt(Supplier<String> place) {
        if (System.nanoTime() - saidAt > REMINDER.toNanos()) {
            out.accept("    At " + place.get());
            saidAt = System.nanoTime();
        }
    }

    public void waitingFor(String what) {
        long now = System.nanoTime();
        if (!what.equals(subject) || now - saidAt > REMINDER.toNanos()) {
            out.accept("    Waiting for %s (%s)".formatted(what, Words.span(Duration.ofNanos(now - start))));
            subject = what;
            saidAt = now;
        }
    }
}
