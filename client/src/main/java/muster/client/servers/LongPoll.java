package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import muster.client.discovery.run.Agenda;

/** One waiting request on behalf of a set of interests, which is made anew when the set changes. */
public abstract class LongPoll implements Errand.Task {
    protected static final Duration WAIT = Duration.ofSeconds(20);
    protected static final Duration PATIENCE = WAIT.plusSeconds(10);
    private static final Duration HANG_UP_AGAIN = Duration.ofMillis(200);

    private final Agenda agenda;
    private boolean asking;
    private boolean outdated;

    protected LongPoll(Agenda agenda) {
        this.agenda = agenda;
    }

    protected abstract boolean hasInterests();

    protected abstract void ask(Line line) throws IOException;

    /** The set of interests has changed, so the request in flight must make way for a new one. */
    public final synchronized void restart(Runnable hangUp) {
        outdated = true;
        notifyAll();
        insist(hangUp);
    }

    /** A request that is only about to be sent has no connection to close yet. */
    private synchronized void insist(Runnable hangUp) {
        if (asking && outdated) {
            hangUp.run();
            agenda.after(HANG_UP_AGAIN, () -> insist(hangUp));
        }
    }

    @Override
    public final synchronized void awaitTurn() throws InterruptedException {
        while (!hasInterests()) {
            wait();
        }
    }

    @Override
    public final void run(Line line) throws IOException {
        synchronized (this) {
            asking = true;
            outdated = false;
        }
        try {
            ask(line);
        } catch (IOException e) {
            synchronized (this) {
                if (!outdated) {
                    throw e;
                }
            }
        } finally {
            synchronized (this) {
                asking = false;
            }
        }
    }
}
