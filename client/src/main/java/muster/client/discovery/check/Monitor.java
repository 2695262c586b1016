package muster.client.discovery.check;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.run.Attempt;
import muster.client.task.Loop;
import muster.protocol.agent.CheckStatus;
import muster.protocol.text.Durations;

/** Runs one test again and again, never twice at once, and passes on the verdicts that its thresholds let through. */
public final class Monitor {
    private static final long MOST_STAGGER_MILLIS = 1000;

    private final Agenda agenda;
    private final Test test;
    private final Cadence cadence;
    private final Consumer<Verdict> listener;
    private Loop.Timer timer = Loop.Timer.NONE;
    private Attempt attempt = new Attempt();
    private boolean stopped;
    private long successes;
    private long failures;

    /** The listener is called on another thread, and perhaps once more after {@link #stop}. */
    public Monitor(Agenda agenda, Test test, Cadence cadence, Consumer<Verdict> listener) {
        this.agenda = agenda;
        this.test = test;
        this.cadence = cadence;
        this.listener = listener;
    }

    /** The first run is a random moment away, so that checks that start together do not run together. */
    public void start() {
        runAfter(Duration.ofMillis(ThreadLocalRandom.current().nextLong(MOST_STAGGER_MILLIS)));
    }

    public synchronized void stop() {
        stopped = true;
        timer.cancel();
        attempt.abort("the check was removed");
    }

    private synchronized void runAfter(Duration delay) {
        if (!stopped) {
            Attempt next = new Attempt();
            attempt = next;
            timer = agenda.after(delay, () -> agenda.offload(() -> run(next)));
        }
    }

    private void run(Attempt running) {
        Loop.Timer deadline = agenda.after(
                cadence.timeout(), () -> running.abort("timed out after " + Durations.format(cadence.timeout())));
        Verdict result;
        try {
            result = test.run(running, cadence.outputLimit());
        } catch (IOException | RuntimeException e) {
            result = new Verdict(CheckStatus.CRITICAL, test.subject() + ": " + running.explain(e));
        }
        deadline.cancel();
        Optional<Verdict> counted = count(result);
        runAfter(cadence.interval());
        counted.ifPresent(listener);
    }

    /** A warning counts as a success, as it does in Consul. */
    private synchronized Optional<Verdict> count(Verdict result) {
        boolean failed = result.status() == CheckStatus.CRITICAL;
        successes = failed ? 0 : successes + 1;
        failures = failed ? failures + 1 : 0;
        if (stopped) {
            return Optional.empty();
        }
        if (failed ? failures >= cadence.failuresBeforeCritical() : successes >= cadence.successesBeforePassing()) {
            return Optional.of(result);
        }
        boolean worrying = failed && cadence.failuresBeforeWarning() > 0 && failures >= cadence.failuresBeforeWarning();
        return worrying ? Optional.of(new Verdict(CheckStatus.WARNING, result.output())) : Optional.empty();
    }
}
