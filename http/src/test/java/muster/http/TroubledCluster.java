package muster.http;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import muster.protocol.audit.Found;
import muster.protocol.audit.Search;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.ClusterStatus;
import muster.protocol.control.Consistency;
import muster.protocol.control.MemoryCluster;
import muster.protocol.control.UnavailableException;
import muster.protocol.entity.Command;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.evaluation.PlanPreview;
import muster.protocol.journal.Origin;
import muster.protocol.spec.JobSpec;
import muster.protocol.view.ClusterState;

/** A cluster in memory that can lose its leader, and the start of its journal. */
public final class TroubledCluster extends MemoryCluster {
    private static final String NO_LEADER = "no leader could be reached";

    public final List<String> heard = new CopyOnWriteArrayList<>();
    public final AtomicInteger foldsOfThePast = new AtomicInteger();
    public volatile boolean leaderless;
    public volatile long oldest = 1;
    public volatile PlanPreview preview;

    @Override
    public CompletionStage<ClusterState> read(Consistency consistency) {
        return leaderless && consistency != Consistency.STALE
                ? CompletableFuture.failedFuture(new UnavailableException(NO_LEADER))
                : super.read(consistency);
    }

    @Override
    public CompletionStage<Outcome> submit(Command<?> command, Origin origin) {
        return leaderless
                ? CompletableFuture.completedFuture(new Refusal(Refusal.Code.UNAVAILABLE, NO_LEADER))
                : super.submit(command, origin);
    }

    @Override
    public Duration heartbeat(String nodeId) {
        heard.add(nodeId);
        return super.heartbeat(nodeId);
    }

    @Override
    public ClusterStatus status() {
        return leaderless
                ? new ClusterStatus(
                        SELF, null, Duration.ofSeconds(3), super.status().members(), null)
                : super.status();
    }

    @Override
    public CompletionStage<PlanPreview> preview(JobSpec spec) {
        return CompletableFuture.completedFuture(preview);
    }

    @Override
    public CompletionStage<Long> oldestIndex() {
        return CompletableFuture.completedFuture(oldest);
    }

    @Override
    public CompletionStage<Found> search(Search search, int limit) {
        return super.search(search.notBefore(oldest), limit);
    }

    @Override
    public CompletionStage<ClusterState> stateAt(long index) {
        foldsOfThePast.incrementAndGet();
        return index < oldest - 1
                ? CompletableFuture.failedFuture(new BeforeRetentionException(index, oldest))
                : super.stateAt(index);
    }
}
