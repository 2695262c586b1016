package muster.http.socket;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.dispatch.Dispatcher;
import org.apache.pekko.dispatch.Dispatchers;
import org.apache.pekko.dispatch.MessageDispatcher;
import org.apache.pekko.dispatch.MessageDispatcherConfigurator;
import scala.concurrent.duration.Duration;

/**
 * Runs actors on the thread that serves their sockets. A connection's stream that ran anywhere else would cost two more
 * changes of thread for each request, which is more than parsing it does.
 */
final class LoopDispatcher extends MessageDispatcherConfigurator {
    private static final int MESSAGES_IN_A_ROW = 5;

    private final MessageDispatcher dispatcher;

    private LoopDispatcher(Dispatchers dispatchers, String id, Executor loop) {
        super(dispatchers.defaultDispatcherConfig(), dispatchers.prerequisites());
        dispatcher = new Dispatcher(
                this,
                id,
                MESSAGES_IN_A_ROW,
                Duration.Zero(),
                (name, threads) -> () -> new Borrowed(loop),
                Duration.create(1, TimeUnit.SECONDS));
    }

    static void register(ActorSystem system, String id, Executor loop) {
        system.dispatchers().registerConfigurator(id, new LoopDispatcher(system.dispatchers(), id, loop));
    }

    @Override
    public MessageDispatcher dispatcher() {
        return dispatcher;
    }

    /** Pekko shuts an idle dispatcher's executor down, but the thread is the port's. */
    private static final class Borrowed extends AbstractExecutorService {
        private final Executor loop;

        Borrowed(Executor loop) {
            this.loop = loop;
        }

        @Override
        public void execute(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
