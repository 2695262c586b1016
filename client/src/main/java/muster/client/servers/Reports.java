package muster.client.servers;

import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import muster.protocol.allocation.ClientReport;
import muster.protocol.rpc.NodeCredentials;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SendReports;
import muster.protocol.rpc.WireJson;

/** Sends allocations' reports: at once when idle, and otherwise the latest of each in one batch, until acknowledged. */
final class Reports extends Caller {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MOST_ALLOCATIONS = 100;
    /** Keeps a batch well inside one journal write. */
    private static final int MOST_BYTES = 512 << 10;

    private final Map<String, ClientReport> unsent = new LinkedHashMap<>();

    private final Consumer<Map<String, ClientReport>> delivered;

    Reports(ServerList servers, NodeCredentials credentials, Consumer<Map<String, ClientReport>> delivered) {
        super("report", servers, credentials);
        this.delivered = delivered;
    }

    synchronized void offer(String allocationId, ClientReport report) {
        unsent.put(allocationId, report);
        notifyAll();
    }

    /** Drops reports that nobody would take: those of allocations that the servers no longer have. */
    synchronized void retain(Collection<String> allocationIds) {
        if (!unsent.isEmpty()) {
            unsent.keySet().retainAll(Set.copyOf(allocationIds));
        }
    }

    @Override
    synchronized void awaitTurn() throws InterruptedException {
        while (unsent.isEmpty()) {
            wait();
        }
    }

    @Override
    void call(ServerAddress server) throws IOException {
        SortedMap<String, ClientReport> batch = nextBatch();
        channel.call(server, Rpc.REPORTS, new SendReports(batch), TIMEOUT);
        acknowledged(batch);
        delivered.accept(batch);
    }

    private synchronized SortedMap<String, ClientReport> nextBatch() {
        return firstBatchOf(unsent);
    }

    static SortedMap<String, ClientReport> firstBatchOf(Map<String, ClientReport> unsent) {
        SortedMap<String, ClientReport> batch = new TreeMap<>();
        long bytes = 0;
        for (Map.Entry<String, ClientReport> next : unsent.entrySet()) {
            bytes += WireJson.PLAIN.write(next.getValue()).length;
            if (batch.size() == MOST_ALLOCATIONS || (bytes > MOST_BYTES && !batch.isEmpty())) {
                break;
            }
            batch.put(next.getKey(), next.getValue());
        }
        return batch;
    }

    /** One that changed meanwhile goes to the back, so that busy allocations cannot starve the rest. */
    private synchronized void acknowledged(Map<String, ClientReport> batch) {
        batch.forEach((id, sent) -> {
            ClientReport latest = unsent.remove(id);
            if (latest != null && !latest.equals(sent)) {
                unsent.put(id, latest);
            }
        });
    }
}
