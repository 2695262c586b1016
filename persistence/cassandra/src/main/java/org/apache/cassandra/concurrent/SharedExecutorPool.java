package org.apache.cassandra.concurrent;

import java.util.List;
import org.apache.cassandra.utils.JVMStabilityInspector;

/**
 * Shadows Cassandra's class of this name, whose idle workers poll for tasks every few microseconds. That suits a node
 * with thousands of requests in flight. A journal has one, and the polling took a third of its CPU. These are plain
 * pools, and a request's thread does its own node's share of the work, where Cassandra would hand it over and wait.
 */
public final class SharedExecutorPool {
    public static final SharedExecutorPool SHARED = new SharedExecutorPool();

    private static final String REQUESTS = "Native-Transport-Requests";
    private static final ThreadLocal<Boolean> SERVES_REQUESTS =
            ThreadLocal.withInitial(() -> Thread.currentThread().getName().startsWith(REQUESTS));

    private SharedExecutorPool() {}

    public LocalAwareExecutorPlus newExecutor(
            int threads, ExecutorPlus.MaximumPoolSizeListener onResize, String jmxPath, String name) {
        boolean isReplicaWork = name.equals("MutationStage") || name.equals("ReadStage");
        return ThreadPoolExecutorBuilder.<LocalAwareThreadPoolExecutorPlus>pooled(
                        isReplicaWork ? ReplicaWork::new : LocalAwareThreadPoolExecutorPlus::new,
                        SharedExecutorPool.class.getClassLoader(),
                        null,
                        JVMStabilityInspector::uncaughtException,
                        name,
                        threads)
                .build();
    }

    /** Feeds {@code system_views.queries}, which stays empty. */
    public List<DebuggableTask.RunningDebuggableTask> runningTasks() {
        return List.of();
    }

    private static final class ReplicaWork extends LocalAwareThreadPoolExecutorPlus {
        ReplicaWork(ThreadPoolExecutorBuilder<LocalAwareThreadPoolExecutorPlus> builder) {
            super(builder);
        }

        @Override
        public void execute(Runnable task) {
            if (SERVES_REQUESTS.get() && !isShutdown()) {
                taskFactory.toExecute(task).run();
            } else {
                super.execute(task);
            }
        }
    }
}
