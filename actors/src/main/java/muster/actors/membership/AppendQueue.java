package muster.actors.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import muster.actors.wire.ToLeader;
import muster.persistence.plugin.SizedWrite;

/**
 * Sends as one message the writes of the entities that run one after another. It waits for no timer, only for the work
 * that their dispatcher has queued already.
 */
final class AppendQueue {
    private static final int MOST_WRITES = 256;

    private final Executor entityDispatcher;
    private final BiConsumer<String, ToLeader> sender;
    private final List<ToLeader.Append> waiting = new ArrayList<>();
    private String leader = "";
    private long bytes;

    AppendQueue(Executor entityDispatcher, BiConsumer<String, ToLeader> sender) {
        this.entityDispatcher = entityDispatcher;
        this.sender = sender;
    }

    synchronized void add(String to, ToLeader.Append append) {
        int size = append.write().bytes();
        if (!to.equals(leader) || waiting.size() == MOST_WRITES || bytes + size > SizedWrite.MOST_BYTES) {
            flush();
        }
        leader = to;
        bytes += size;
        waiting.add(append);
        if (waiting.size() == 1) {
            entityDispatcher.execute(this::flush);
        }
    }

    private synchronized void flush() {
        if (!waiting.isEmpty()) {
            sender.accept(leader, new ToLeader.Appends(waiting.get(0).from(), List.copyOf(waiting)));
            waiting.clear();
            bytes = 0;
        }
    }
}
