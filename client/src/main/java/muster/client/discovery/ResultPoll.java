package muster.client.discovery;

import java.io.IOException;
import java.time.Duration;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.watch.Watches;
import muster.client.servers.Errand;
import muster.client.servers.Line;
import muster.protocol.agent.AgentRpc;
import muster.protocol.agent.AwaitResults;

/** The one request through which all of an agent's watches get their results. */
final class ResultPoll implements Errand.Task {
    private static final Duration WAIT = Duration.ofSeconds(20);
    private static final Duration PATIENCE = WAIT.plusSeconds(10);
    private static final Duration HANG_UP_AGAIN = Duration.ofMillis(200);

    private final String agent;
    private final Watches watches;
    private final Agenda agenda;
    private boolean asking;
    private boolean outdated;

    ResultPoll(String agent, Watches watches, Agenda agenda) {
        this.agent = agent;
        this.watches = watches;
        this.agenda = agenda;
    }

    /** The set of watches has changed, so the request in flight must make way for a new one. */
    synchronized void restart(Runnable hangUp) {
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
    public synchronized void awaitTurn() throws InterruptedException {
        while (watches.interests().isEmpty()) {
            wait();
        }
    }

    @Override
    public void run(Line line) throws IOException {
        synchronized (this) {
            asking = true;
            outdated = false;
        }
        try {
            watches.offer(line.call(AgentRpc.RESULTS, new AwaitResults(agent, watches.interests(), WAIT), PATIENCE));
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
