package muster.cli.audit;

import java.util.Timer;
import java.util.TimerTask;
import java.util.function.Supplier;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Terminal;

/** Reassures whoever waits for an answer that is usually quick. */
final class Waiting {
    private static final long QUIET_MILLIS = 3_000;

    private Waiting() {}

    static <T> T shown(Terminal terminal, String awaited, Supplier<T> work) {
        Progress progress = new Progress(terminal.err()::println);
        Timer timer = new Timer("progress", true);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        progress.waitingFor(awaited);
                    }
                },
                QUIET_MILLIS,
                QUIET_MILLIS);
        try {
            return work.get();
        } finally {
            timer.cancel();
        }
    }
}
