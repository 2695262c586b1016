package muster.client.driver.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import muster.client.driver.Driver;
import muster.client.driver.Isolation;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.EngineRefusal;
import muster.client.driver.docker.engine.Request;
import muster.client.driver.docker.image.FetchedImages;
import muster.client.driver.docker.image.Images;
import muster.client.network.NetworkHolder;
import muster.client.os.ExitWatcher;
import muster.client.os.Folders;
import muster.client.os.ProcessId;
import muster.client.os.Threads;
import muster.client.os.UnixUser;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskHook;
import muster.protocol.node.DriverInfo;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.DriverSchemas;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs tasks as containers of Docker or Podman. It touches no socket and starts no thread until it is asked to. */
public final class DockerDriver implements Driver, AutoCloseable {
    public static final String NAME = "docker";

    private static final Logger LOG = LoggerFactory.getLogger(DockerDriver.class);
    private static final int STARTS_AT_ONCE = 4;

    private final DockerSettings settings;
    private final ExitWatcher exits;
    private final Engine engine;
    private final FetchedImages fetched;
    private final Images images;
    private final Housekeeping housekeeping;
    /** One thread for each chore of housekeeping, which may wait for the engine, and one for the deadlines of pulls. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(3, Threads.named("docker-timer"));

    private final ExecutorService starters = Threads.queueing("docker", STARTS_AT_ONCE);
    private final Set<Container> watched = ConcurrentHashMap.newKeySet();
    private boolean everAnswered;
    /** Null until the engine has been asked, which it is again after an absence. */
    private @Nullable String bridgeAddress;

    public DockerDriver(DockerSettings settings, Path stateFolder, ExitWatcher exits) {
        this.exits = exits;
        this.settings = settings;
        timer.setRemoveOnCancelPolicy(true);
        engine = new Engine(settings.sockets().stream().map(Path::of).toList());
        fetched = new FetchedImages(engine, stateFolder.resolve("images"));
        images = new Images(engine, settings.pulls().logins(), settings.pulls().longestSilence(), fetched, timer);
        housekeeping = new Housekeeping(engine, settings.cleanup(), fetched, stateFolder);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Isolation isolation() {
        return Isolation.IMAGE;
    }

    @Override
    public boolean needsService() {
        return true;
    }

    @Override
    public synchronized Finding probe() {
        Engine.Version version;
        try {
            version = engine.check();
            if (bridgeAddress == null) {
                bridgeAddress = askBridgeAddress();
            }
        } catch (IOException e) {
            bridgeAddress = null;
            return new Finding(new DriverInfo(everAnswered, false, String.valueOf(e.getMessage())), Map.of());
        }
        if (!everAnswered) {
            everAnswered = true;
            housekeeping.schedule(timer);
        }
        SortedMap<String, String> attributes = new TreeMap<>(Map.of(
                "driver.docker.version", version.release(),
                "driver.docker.api_version", version.api(),
                "driver.docker.os_type", "linux"));
        if (!bridgeAddress.isEmpty()) {
            attributes.put("driver.docker.bridge_ip", bridgeAddress);
        }
        if (settings.allowances().privileged()) {
            attributes.put("driver.docker.privileged.enabled", "true");
        }
        if (settings.allowances().hostMounts()) {
            attributes.put("driver.docker.volumes.enabled", "true");
        }
        return Finding.healthy(attributes);
    }

    /** The node's address as containers on the default bridge see it. Empty for an engine that has no such bridge. */
    private String askBridgeAddress() throws IOException {
        try {
            return ContainerNetwork.gatewayOf(engine.ask(Request.get("networks", "bridge"), Engine.BRIEF));
        } catch (EngineRefusal e) {
            LOG.debug("The engine names no default bridge: {}", e.getMessage());
            return "";
        }
    }

    /** A task's {@code user} is one of its image. */
    @Override
    public @Nullable UnixUser account(String asked) {
        return null;
    }

    public Optional<TaskHook> imageHook(TaskContext task) {
        return task.spec().driver().equals(NAME)
                ? Optional.of(new ImageHook(settings, images, task))
                : Optional.empty();
    }

    public NetworkHolder networkHolder() {
        return new InfraContainers(engine, images, settings);
    }

    @Override
    public CompletableFuture<TaskHandle> start(Launch launch) {
        CompletableFuture<TaskHandle> started = new CompletableFuture<>();
        starters.execute(() -> {
            try {
                started.complete(launch(launch));
            } catch (EngineRefusal e) {
                String message = "the container engine refused: " + e.getMessage();
                started.completeExceptionally(
                        e.isBadRequest() ? new IllegalArgumentException(message, e) : new IOException(message, e));
            } catch (IOException | RuntimeException e) {
                started.completeExceptionally(e);
            }
        });
        return started;
    }

    private TaskHandle launch(Launch launch) throws IOException {
        Run run = launch.run();
        ConfigBlock config = DriverSchemas.DOCKER.read(launch.config());
        Folders.create(run.folder(), Folders.PRIVATE);
        ContainerDescription description = new ContainerDescription(
                settings, launch, config, engine.version().podman());
        String id = engine.create(description.name(), description.json());
        boolean collected = settings.logging().collected()
                && !launch.subject().task().logConfig().disabled();
        ContainerRecord record = new ContainerRecord(
                id,
                "",
                ProcessId.THIS_BOOT,
                config.flag("tty"),
                collected ? launch.stdout().toString() : "",
                launch.stderr().toString(),
                new ContainerNetwork(launch, config).plannedAddress(),
                null);
        try {
            ContainerRecord.of(run).write(record);
            if (collected) {
                new PipeHolder(run).start(launch, exits);
            }
            engine.ask(Request.post("containers", id, "start"), Engine.LONG);
            record = record.started(engine.ask(Request.get("containers", id, "json"), Engine.LONG));
            ContainerRecord.of(run).write(record);
        } catch (IOException e) {
            if (!starters.isShutdown()) {
                new PipeHolder(run).stop();
                discard(id);
            }
            throw e;
        }
        return watch(run, record, true);
    }

    @Override
    public Optional<TaskHandle> recover(Run run) throws IOException {
        ContainerRecord record = ContainerRecord.of(run).read().orElse(null);
        if (record == null) {
            return Optional.empty();
        }
        if (record.exit() != null) {
            new PipeHolder(run).stop();
            if (settings.cleanup().containers()) {
                starters.execute(() -> discard(record.id()));
            }
            return Optional.of(new Container(engine, run, record, false, ended -> {}));
        }
        boolean rebooted = !record.boot().equals(ProcessId.THIS_BOOT);
        Optional<JsonNode> inspected;
        try {
            inspected = engine.inspect(record.id());
        } catch (IOException engineAway) {
            return rebooted ? Optional.empty() : Optional.of(watch(run, record, true));
        }
        // The exit code of a container that went down with its machine says nothing about the task.
        if (rebooted
                || inspected.isEmpty()
                || Container.neverRan(inspected.get().path("State"))) {
            new PipeHolder(run).stop();
            starters.execute(() -> discard(record.id()));
            return Optional.empty();
        }
        ContainerRecord whole = record.isStarted() ? record : record.started(inspected.get());
        return Optional.of(watch(run, whole, Container.isAlive(inspected.get().path("State"))));
    }

    private Container watch(Run run, ContainerRecord record, boolean alive) {
        Container container = new Container(engine, run, record, alive, gone -> ended(run, gone));
        watched.add(container);
        return container;
    }

    private void ended(Run run, Container container) {
        new PipeHolder(run).stop();
        watched.remove(container);
        fetched.used(container.record().imageId());
        if (settings.cleanup().containers()) {
            discard(container.record().id());
        }
    }

    private void discard(String id) {
        try {
            engine.remove(id);
        } catch (IOException e) {
            LOG.warn("Cannot remove container {}: {}", id, e.getMessage());
        }
    }

    /** Leaves the containers running. A start that is cut short leaves a record, or a container that never ran. */
    @Override
    public void close() {
        starters.shutdownNow();
        timer.shutdownNow();
        images.close();
        watched.forEach(Container::leave);
    }
}
