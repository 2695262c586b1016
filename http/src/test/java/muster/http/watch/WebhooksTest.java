package muster.http.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import muster.http.ManualTimers;
import muster.http.RunningApi;
import muster.http.TroubledCluster;
import muster.http.query.Queries;
import muster.protocol.row.Table;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchCommand;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhooksTest {
    private record Post(String watch, long index, CompletableFuture<String> answer) {}

    private final TroubledCluster cluster = new TroubledCluster();
    private final ManualTimers timers = new ManualTimers();
    private final Queries queries = new Queries(cluster, (delay, task) -> {
        task.run();
        return () -> {};
    });
    private final BlockingQueue<Post> posts = new LinkedBlockingQueue<>();
    private Webhooks webhooks = startWebhooks();

    private Webhooks startWebhooks() {
        return new Webhooks(cluster, queries, timers, (url, watch, index, body) -> {
            Post post = new Post(watch, index, new CompletableFuture<>());
            posts.add(post);
            return post.answer();
        });
    }

    @AfterEach
    void stop() {
        webhooks.close();
        queries.close();
    }

    private long change(int priority) {
        cluster.register(SampleJobs.service("web", 1).with(JobSpec::priority, priority));
        return cluster.view().indexOf(Table.JOB.row(RunningApi.job("web")));
    }

    private void define(String name) {
        cluster.must(new WatchCommand.Define(
                name, new WatchDefinition(new WatchTarget.OneJob(RunningApi.job("web")), "http://127.0.0.1/" + name)));
    }

    private Post nextPost() {
        RunningApi.eventually(() -> !posts.isEmpty());
        return posts.remove();
    }

    private Watch watch() {
        return cluster.view().watches().get("w");
    }

    private void accept(Post post) {
        post.answer().complete("");
        RunningApi.eventually(() -> cluster.view().watches().get(post.watch()).deliveredIndex() == post.index());
    }

    @Test
    void postsNeverOverlapAndEndOnTheLatest() {
        change(1);
        define("w");
        Post first = nextPost();
        change(2);
        long last = change(3);
        assertThat(posts).isEmpty();

        accept(first);

        for (Post post = nextPost(); post.index() != last; post = nextPost()) {
            assertThat(post.index()).isGreaterThan(watch().deliveredIndex());
            accept(post);
        }
    }

    @Test
    void aFailureIsShownOnceAndRetriedAfterLongerAndLongerPauses() {
        change(1);
        define("w");

        nextPost().answer().complete("the webhook answered 503");
        RunningApi.eventually(() -> !watch().lastError().isEmpty());
        long entries = cluster.view().index();
        RunningApi.eventually(() -> {
            timers.advance(Duration.ofMillis(100));
            return !posts.isEmpty();
        });
        nextPost().answer().complete("the webhook answered 503");
        RunningApi.eventually(() -> timers.hasOneIn(Duration.ofSeconds(1)));
        assertThat(cluster.view().index()).isEqualTo(entries);
        timers.advance(Duration.ofSeconds(1));
        accept(nextPost());

        assertThat(watch().lastError()).isEmpty();
    }

    @Test
    void aStuckWebhookHoldsUpNoOther() {
        change(1);
        define("stuck");
        assertThat(nextPost().watch()).isEqualTo("stuck");
        define("w");
        accept(nextPost());

        long changed = change(2);

        assertThat(nextPost()).extracting(Post::watch, Post::index).containsExactly("w", changed);
    }

    @Test
    void theNextLeaderGoesOnFromTheCursor() {
        change(1);
        define("w");
        accept(nextPost());
        cluster.leaderless = true;
        webhooks.close();
        webhooks = startWebhooks();
        timers.advance(Duration.ofSeconds(1));
        long missed = change(2);
        assertThat(queries.subscriptions().topics()).isZero();

        cluster.leaderless = false;
        timers.advance(Duration.ofSeconds(1));

        assertThat(nextPost().index()).isEqualTo(missed);
    }

    @Test
    void aDeletedWatchLeavesNoSubscription() {
        change(1);
        define("w");
        accept(nextPost());

        cluster.must(new WatchCommand.Delete("w"));

        RunningApi.eventually(() -> queries.subscriptions().topics() == 0);
    }
}
