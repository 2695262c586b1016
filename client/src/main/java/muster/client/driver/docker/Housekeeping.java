package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.Request;
import muster.client.driver.docker.image.FetchedImages;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes the images and containers that this client no longer needs, and never anyone else's. */
record Housekeeping(Engine engine, DockerSettings.Cleanup wanted, FetchedImages images, Path stateFolder) {
    /** A container's label: the folder in the client's state that exists for as long as the container is needed. */
    static final String OWNER = "muster.owner";

    private static final Logger LOG = LoggerFactory.getLogger(Housekeeping.class);

    private interface Chore {
        void run() throws IOException;
    }

    void schedule(ScheduledExecutorService timer) {
        if (wanted.images()) {
            repeat(
                    timer,
                    wanted.imageDelay().dividedBy(4),
                    () -> images.removeUnusedSince(Instant.now().minus(wanted.imageDelay())));
        }
        if (wanted.strays()) {
            repeat(timer, wanted.strayPeriod(), this::removeStrays);
        }
    }

    private static void repeat(ScheduledExecutorService timer, Duration period, Chore chore) {
        long millis = Math.max(1000, period.toMillis());
        Runnable logged = () -> {
            try {
                chore.run();
            } catch (IOException e) {
                LOG.debug("Cannot tidy the container engine: {}", e.getMessage());
            }
        };
        var unused = timer.scheduleWithFixedDelay(logged, millis, millis, TimeUnit.MILLISECONDS);
    }

    private void removeStrays() throws IOException {
        ObjectNode filters = Engine.object();
        filters.putArray("label").add(OWNER);
        Request listing = Request.get("containers", "json")
                .with("all", wanted.containers())
                .with("filters", filters);
        for (JsonNode container : engine.ask(listing, Engine.LONG)) {
            Path owner = Path.of(container.path("Labels").path(OWNER).asText());
            if (owner.startsWith(stateFolder) && Files.notExists(owner)) {
                LOG.info(
                        "Removing container {}, which no task owns",
                        container.at("/Names/0").asText());
                engine.remove(container.path("Id").asText());
            }
        }
    }
}
