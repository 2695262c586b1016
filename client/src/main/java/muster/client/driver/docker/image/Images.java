package muster.client.driver.docker.image;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.Request;
import muster.client.os.Threads;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets images onto the node. Tasks that want the same image in the same way share one download. */
public final class Images implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Images.class);
    private static final int DOWNLOADS_AT_ONCE = 8;

    /**
     * An image, and how to get it.
     *
     * @param auth a task's {@code auth} block
     * @param loginOptional whether to pull without a login if none can be looked up
     * @param archive a file to load in place of pulling
     */
    public record Order(
            ImageName image,
            boolean force,
            ConfigBlock auth,
            boolean loginOptional,
            @Nullable Path archive) {
        public static Order of(ImageName image) {
            return new Order(image, false, ConfigBlock.EMPTY, true, null);
        }
    }

    private record Download(CompletableFuture<Boolean> done, List<Consumer<String>> audience) {
        void tell(String news) {
            audience.forEach(listener -> listener.accept(news));
        }
    }

    private final Engine engine;
    private final Logins logins;
    private final Duration longestSilence;
    private final FetchedImages fetched;
    private final ScheduledExecutorService timer;
    private final ExecutorService lookups = Threads.queueing("images", 2);
    private final ExecutorService downloaders = Threads.queueing("pulls", DOWNLOADS_AT_ONCE);
    private final Map<Order, Download> downloads = new HashMap<>();

    public Images(
            Engine engine,
            Logins logins,
            Duration longestSilence,
            FetchedImages fetched,
            ScheduledExecutorService timer) {
        this.engine = engine;
        this.logins = logins;
        this.longestSilence = longestSilence;
        this.fetched = fetched;
        this.timer = timer;
    }

    /** Completes once the node has the image. Cancelling it ends a download that nobody else waits for. */
    public CompletableFuture<Boolean> obtain(Order order, Duration limit, Consumer<String> news) {
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        var deadline = timer.schedule(
                () -> result.completeExceptionally(
                        failure(order, "it took longer than the image_pull_timeout of " + Durations.format(limit))),
                limit.toMillis(),
                TimeUnit.MILLISECONDS);
        var unused = result.whenComplete((done, failure) -> deadline.cancel(false));
        // Apart from the downloads, so that an image that is here never waits behind them.
        lookups.execute(() -> {
            try {
                Optional<String> present = idOf(order.image());
                if (present.isPresent()) {
                    fetched.used(present.get());
                }
                if (present.isPresent() && !order.force() && !order.image().moves() && order.archive() == null) {
                    result.complete(true);
                } else {
                    news.accept(order.archive() == null ? "Downloading image" : "Loading image");
                    join(order, result, news);
                }
            } catch (IOException | RuntimeException e) {
                result.completeExceptionally(failure(order, String.valueOf(e.getMessage())));
            }
        });
        return result;
    }

    private synchronized void join(Order order, CompletableFuture<Boolean> result, Consumer<String> news) {
        Download download = downloads.computeIfAbsent(order, this::begin);
        download.audience().add(news);
        var unusedLeaving = result.whenComplete((done, failure) -> leave(order, download, news));
        var unused = download.done()
                .handle((done, failure) ->
                        failure == null ? result.complete(true) : result.completeExceptionally(failure));
    }

    private synchronized void leave(Order order, Download download, Consumer<String> news) {
        download.audience().remove(news);
        if (download.audience().isEmpty() || download.done().isDone()) {
            downloads.remove(order, download);
            download.done().cancel(false);
        }
    }

    private Download begin(Order order) {
        Download download = new Download(new CompletableFuture<>(), new CopyOnWriteArrayList<>());
        downloaders.execute(() -> {
            try {
                if (!download.done().isDone()) {
                    fetch(order, download);
                    download.done().complete(true);
                }
            } catch (IOException | RuntimeException e) {
                download.done().completeExceptionally(failure(order, String.valueOf(e.getMessage())));
            }
        });
        return download;
    }

    private void fetch(Order order, Download download) throws IOException {
        Optional<String> before = idOf(order.image());
        Path archive = order.archive();
        if (archive == null) {
            new Pull(longestSilence, download::tell).run(engine, pullRequest(order), download.done(), timer);
        } else {
            new Pull(Engine.LONG, download::tell)
                    .run(engine, Request.post("images", "load").archive(archive), download.done(), timer);
        }
        String id = idOf(order.image()).orElseThrow(() -> new IOException("the engine has no such image afterwards"));
        if (!before.equals(Optional.of(id))) {
            fetched.add(id);
        }
    }

    private Request pullRequest(Order order) throws IOException {
        ImageName image = order.image();
        Request request = Request.post("images", "create")
                .with("fromImage", image.repository())
                .with("tag", image.version());
        try {
            return logins.header(image, order.auth())
                    .map(login -> request.header("X-Registry-Auth", login))
                    .orElse(request);
        } catch (IOException e) {
            if (!order.loginOptional()) {
                throw e;
            }
            LOG.warn("Pulling {} without a login: {}", image, e.getMessage());
            return request;
        }
    }

    public Optional<String> idOf(ImageName image) throws IOException {
        return engine.find(Request.get("images", image.toString(), "json"), Engine.LONG)
                .map(found -> found.path("Id").asText());
    }

    private static IOException failure(Order order, String cause) {
        return new IOException(
                "Failed to %s %s: %s".formatted(order.archive() == null ? "pull" : "load", order.image(), cause));
    }

    @Override
    public void close() {
        lookups.shutdownNow();
        downloaders.shutdownNow();
    }
}
