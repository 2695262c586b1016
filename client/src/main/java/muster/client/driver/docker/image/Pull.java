package muster.client.driver.docker.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import muster.client.driver.docker.engine.Call;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.Request;
import muster.protocol.text.Durations;

/** Follows the engine's account of one download, and gives up on one that has stalled. */
final class Pull {
    private static final Duration FIRST_REPORT = Duration.ofSeconds(10);
    private static final Duration BETWEEN_REPORTS = Duration.ofMinutes(1);
    private static final long WATCH_MILLIS = 250;
    private static final double MIB = 1024 * 1024;

    private record Layer(long received, long size, boolean done) {}

    private final Duration longestSilence;
    private final Consumer<String> progress;
    private final Map<String, Layer> layers = new HashMap<>();
    private volatile long heardAt = System.nanoTime();
    private volatile boolean stalled;
    private long reportAt = System.nanoTime() + FIRST_REPORT.toNanos();

    Pull(Duration longestSilence, Consumer<String> progress) {
        this.longestSilence = longestSilence;
        this.progress = progress;
    }

    /** Hangs up, which makes the engine stop, as soon as {@code wanted} is done. */
    void run(Engine engine, Request request, CompletableFuture<?> wanted, ScheduledExecutorService timer)
            throws IOException {
        Call call = engine.newCall();
        ScheduledFuture<?> watch = timer.scheduleWithFixedDelay(
                () -> {
                    stalled |= System.nanoTime() - heardAt > longestSilence.toNanos();
                    if (stalled || wanted.isDone()) {
                        call.close();
                    }
                },
                WATCH_MILLIS,
                WATCH_MILLIS,
                TimeUnit.MILLISECONDS);
        try (call) {
            MappingIterator<JsonNode> messages = engine.send(call, request).messages();
            while (messages.hasNextValue()) {
                hear(messages.nextValue());
            }
        } catch (IOException e) {
            throw stalled
                    ? new IOException(
                            "no progress within the pull_activity_timeout of " + Durations.format(longestSilence), e)
                    : e;
        } finally {
            watch.cancel(false);
        }
    }

    void hear(JsonNode message) throws IOException {
        heardAt = System.nanoTime();
        String error = message.path("errorDetail")
                .path("message")
                .asText(message.path("error").asText());
        if (!error.isEmpty()) {
            throw new IOException(error);
        }
        String id = message.path("id").asText();
        JsonNode detail = message.path("progressDetail");
        long size = layers.getOrDefault(id, new Layer(0, 0, false)).size();
        switch (message.path("status").asText()) {
            case "Pulling fs layer", "Waiting" -> layers.putIfAbsent(id, new Layer(0, 0, false));
            case "Downloading" ->
                layers.put(
                        id,
                        new Layer(
                                detail.path("current").asLong(),
                                detail.path("total").asLong(),
                                false));
            case "Download complete", "Pull complete", "Already exists" -> layers.put(id, new Layer(size, size, true));
            default -> {}
        }
        if (heardAt - reportAt >= 0) {
            reportAt = heardAt + BETWEEN_REPORTS.toNanos();
            progress.accept(summary());
        }
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "Image pull progress: %d of %d layers, %.1f of %.1f MiB",
                layers.values().stream().filter(Layer::done).count(),
                layers.size(),
                layers.values().stream().mapToLong(Layer::received).sum() / MIB,
                layers.values().stream().mapToLong(Layer::size).sum() / MIB);
    }
}
