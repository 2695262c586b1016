package muster.it.bench;

import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import muster.it.support.Patiently;
import muster.protocol.node.Capacity;
import muster.protocol.node.NodeInfo;
import muster.protocol.node.SampleNodes;

/** Simulated clients, spread over the servers. They heartbeat from the start, and take work once they are told to. */
final class Fleet implements AutoCloseable {
    private static final int REGISTERING_AT_ONCE = 64;

    private final List<SimulatedClient> clients;

    /** Returns once all are registered. Each has room for that many of {@link BenchJobs}' allocations. */
    Fleet(List<InetSocketAddress> servers, int first, int size, int room) {
        clients = IntStream.range(first, first + size)
                .mapToObj(n -> new SimulatedClient(node("node-" + n, room), servers.get(n % servers.size())))
                .toList();
        CountDownLatch unregistered = new CountDownLatch(size);
        Iterator<SimulatedClient> queue = clients.iterator();
        for (int lane = 0; lane < REGISTERING_AT_ONCE; lane++) {
            Line.THREAD.execute(() -> registerNext(queue, unregistered));
        }
        Patiently.until("the clients to register", () -> unregistered.getCount() == 0);
    }

    private static void registerNext(Iterator<SimulatedClient> queue, CountDownLatch unregistered) {
        if (queue.hasNext()) {
            queue.next().register(() -> {
                unregistered.countDown();
                registerNext(queue, unregistered);
            });
        }
    }

    private static NodeInfo node(String name, long room) {
        return SampleNodes.node(
                name, new Capacity(room * BenchJobs.CPU_MHZ, room * BenchJobs.MEMORY_MB, room * BenchJobs.DISK_MB));
    }

    void follow() {
        clients.forEach(client -> Line.THREAD.execute(client::follow));
    }

    int running() {
        return CompletableFuture.supplyAsync(
                        () -> clients.stream()
                                .mapToInt(SimulatedClient::running)
                                .sum(),
                        Line.THREAD)
                .join();
    }

    @Override
    public void close() {
        CompletableFuture.runAsync(() -> clients.forEach(SimulatedClient::stop), Line.THREAD)
                .join();
    }
}
