package muster.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Writes and reads through each server in turn, and remembers what the cluster has promised. */
public final class Ledger {
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private final Supplier<List<Agent>> servers;
    private final String prefix = "ledger-" + UUID.randomUUID() + "-";
    private final List<String> acknowledged = new CopyOnWriteArrayList<>();
    private final List<String> regressions = new CopyOnWriteArrayList<>();
    private int turn;
    private long highestIndex;
    private Instant lastAcknowledged = Instant.now();
    private volatile Duration longestPause = Duration.ZERO;

    public Ledger(Supplier<List<Agent>> servers) {
        this.servers = servers;
    }

    public void step() {
        List<Agent> all = servers.get();
        String id = prefix + turn++;
        Http.Reply write = all.get(turn % all.size()).http().call("PUT", "/v1/jobs", Jobs.errand(id), PATIENCE);
        if (write.succeeded()) {
            acknowledged.add(id);
            saw(write.json().get("JobModifyIndex").asLong(), "the write of " + id);
            Duration pause = Duration.between(lastAcknowledged, Instant.now());
            longestPause = pause.compareTo(longestPause) > 0 ? pause : longestPause;
            lastAcknowledged = Instant.now();
        }
        if (!acknowledged.isEmpty()) {
            String latest = acknowledged.get(acknowledged.size() - 1);
            Http.Reply read = all.get((turn + 1) % all.size()).http().call("GET", "/v1/job/" + latest, "", PATIENCE);
            if (read.succeeded() || read.status() == 404) {
                saw(read.succeeded() ? read.index() : 0, "a read of " + latest);
            }
        }
    }

    private void saw(long index, String source) {
        if (index < highestIndex) {
            regressions.add("%s gave index %d after %d".formatted(source, index, highestIndex));
        }
        highestIndex = Math.max(highestIndex, index);
    }

    public void awaitMoreWrites(int count) {
        int goal = acknowledged.size() + count;
        Patiently.until(count + " more writes", () -> acknowledged.size() >= goal);
    }

    public Duration longestPause() {
        return longestPause;
    }

    public void assertNothingLost() {
        assertThat(regressions).isEmpty();
        List<String> promised = List.copyOf(acknowledged);
        for (Agent server : servers.get()) {
            assertThat(Patiently.until("a read", () -> server.http().list("/v1/jobs?prefix=" + prefix)))
                    .as("the jobs on " + server.name())
                    .map(job -> job.get("ID").asText())
                    .containsAll(promised);
        }
    }
}
