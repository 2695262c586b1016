package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;

/** A {@link Caller} whose calls are decided outside this package. */
public final class Errand extends Caller {
    public interface Task {
        /** Waits until a call is due. */
        void awaitTurn() throws InterruptedException;

        void run(Line line) throws IOException;
    }

    private final Task task;

    public Errand(String purpose, ServerList servers, NodeCredentials credentials, Task task) {
        super(purpose, servers, credentials);
        this.task = task;
    }

    public void begin() {
        start();
    }

    /** Begins, and ends a call as soon as the client leaves its server. */
    public void beginFollowing() {
        followServerInUse();
        start();
    }

    /** Makes the call in flight fail. */
    public void hangUp() {
        channel.abortUnless(any -> false);
    }

    @Override
    void awaitTurn() throws InterruptedException {
        task.awaitTurn();
    }

    @Override
    void call(ServerAddress server) throws IOException {
        task.run(new Line() {
            @Override
            public <Q extends Record, A extends Record> A call(Rpc<Q, A> rpc, Q request, Duration timeout)
                    throws IOException {
                return channel.call(server, rpc, request, timeout);
            }
        });
    }
}
