package muster.client.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import muster.client.ClientSettings;
import muster.client.os.Folders;
import muster.client.task.Host;
import muster.client.task.Loop;
import muster.client.task.TaskEvents;
import muster.client.task.TaskRunner;
import muster.client.task.Work;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.job.JobVersion;
import muster.protocol.rpc.AwaitAllocations;
import muster.protocol.spec.policy.Disconnect;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All of a node's allocations, kept in step with the servers' word. Public methods may be called from any thread but the loop. */
public final class Allocations implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Allocations.class);
    private static final Pattern ID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Host host;
    private final Loop loop;
    private final Path stateRoot;
    private final Path allocRoot;
    private final ClientSettings.Gc gc;
    private final Collector collector;
    private final BiConsumer<String, ClientReport> reports;
    /** In order of arrival, which is the order in which they pass the start gate. */
    private final Map<String, AllocationRunner> runners = new LinkedHashMap<>();

    private final Set<String> forgotten = new HashSet<>();
    /** Collected, but still listed by the servers, one of which may not yet know that it ran. */
    private final Set<String> collected = new HashSet<>();

    private final CompletableFuture<Boolean> allStopped = new CompletableFuture<>();
    private Set<String> heldBack = Set.of();
    private boolean retiring;

    private final AllocationRunner.Listener listener = new AllocationRunner.Listener() {
        @Override
        public void report(String id, ClientReport report) {
            reports.accept(id, report);
        }

        @Override
        public void ended(AllocationRunner runner) {
            loop.run(Allocations.this::settle);
        }
    };

    public Allocations(
            Host host, Path stateRoot, Path allocRoot, ClientSettings.Gc gc, BiConsumer<String, ClientReport> reports) {
        this.host = host;
        this.stateRoot = stateRoot;
        this.allocRoot = allocRoot;
        this.gc = gc;
        this.reports = reports;
        loop = host.loop();
        collector = new Collector(gc, allocRoot);
    }

    /** Takes up what an earlier agent left. It needs no server. */
    public void restore() throws IOException {
        List<Restoration.Stored> stored = Restoration.read(stateRoot, host);
        loop.run(() -> {
            stored.forEach(each -> add(each.work(), each.progress()));
            loop.after(gc.interval(), this::collectOnSchedule);
        });
    }

    /** The job versions held, which the servers need not send again. */
    public SortedMap<String, JobVersion> versions() {
        return loop.ask(() -> {
            SortedMap<String, JobVersion> versions = new TreeMap<>();
            runners.values().stream()
                    .filter(runner -> !runner.hasEnded())
                    .map(runner -> runner.work().version())
                    .forEach(version -> versions.put(version.ref().key(), version));
            return versions;
        });
    }

    /**
     * Follows the servers' answer.
     *
     * @param versions by key: those of the answer, and those that the request claimed to hold
     */
    public void apply(AwaitAllocations.Answer answer, Map<String, JobVersion> versions) {
        loop.run(() -> {
            heldBack = Set.copyOf(answer.heldBack());
            answer.changed()
                    .forEach(allocation ->
                            accept(allocation, versions.get(allocation.version().key())));
            Set<String> known = Set.copyOf(answer.ids());
            collected.retainAll(known);
            for (AllocationRunner runner : runners.values()) {
                if (!known.contains(runner.id()) && forgotten.add(runner.id())) {
                    runner.stop(null, true);
                }
            }
            if (host.serversHeard().complete(true)) {
                removeStrayFolders(known);
            }
            settle();
        });
    }

    /** These reports are in the journal. */
    public void acknowledged(Map<String, ClientReport> delivered) {
        loop.run(() -> {
            delivered.forEach((id, report) ->
                    Optional.ofNullable(runners.get(id)).ifPresent(runner -> runner.acknowledge(report.revision())));
            trim();
        });
    }

    private void accept(Allocation allocation, @Nullable JobVersion version) {
        if (collected.contains(allocation.id())) {
            // Says nothing unless a restored snapshot has it running again.
            decline(allocation, ClientStatus.COMPLETE, "Ended before the snapshot was restored");
            return;
        }
        AllocationRunner runner = runners.get(allocation.id());
        try {
            if (runner != null) {
                runner.update(new Work(
                        allocation, requireNonNullElse(version, runner.work().version())));
            } else if (!allocation.isLive()) {
                decline(allocation, ClientStatus.COMPLETE, "Stopped before it started");
            } else if (version == null || !ID.matcher(allocation.id()).matches()) {
                throw new IllegalArgumentException(
                        version == null ? "its job version is missing" : "its id is no UUID");
            } else if (!retiring) {
                add(new Work(allocation, version), AllocationStore.Progress.NONE);
            }
        } catch (IllegalArgumentException e) {
            LOG.error("Cannot run allocation {}: {}", allocation.id(), e.getMessage());
            if (runner == null) {
                decline(allocation, ClientStatus.FAILED, "Cannot be run: " + e.getMessage());
            }
        }
    }

    private void decline(Allocation allocation, ClientStatus status, String why) {
        ClientReport known = allocation.report();
        if (!known.status().isTerminal()) {
            reports.accept(
                    allocation.id(), new ClientReport(known.revision() + 1, status, why, TreePMap.empty(), null));
        }
    }

    private void add(Work work, AllocationStore.Progress progress) {
        String id = work.allocation().id();
        AllocationFolder folder = new AllocationFolder(allocRoot.resolve(id));
        AllocationRunner runner = new AllocationRunner(
                host, listener, folder, new AllocationStore(stateRoot.resolve(id)), work, progress);
        runners.put(id, runner);
        runner.start();
    }

    /** Starts what may now start, and collects what may now go. */
    private void settle() {
        admit();
        for (String id : List.copyOf(forgotten)) {
            AllocationRunner runner = requireNonNull(runners.get(id));
            if (runner.hasEnded()) {
                collect(runner);
            }
        }
        trim();
        if (retiring && runners.values().stream().allMatch(AllocationRunner::hasEnded)) {
            allStopped.complete(true);
        }
    }

    private void trim() {
        int excess = collector.excess(runners.size());
        if (excess > 0) {
            Collector.candidates(runners.values()).stream().limit(excess).forEach(this::collect);
        }
    }

    private void admit() {
        List<AllocationRunner> waiting = runners.values().stream()
                .filter(runner -> !runner.isAdmitted() && !runner.isStopping() && !waitsForAnotherNode(runner))
                .toList();
        if (waiting.isEmpty() || !host.serversHeard().isDone()) {
            return;
        }
        StartGate gate = new StartGate(host.node().get().usable(), occupants(false), occupants(true));
        for (AllocationRunner runner : waiting) {
            if (gate.admits(runner.work().allocation())) {
                runner.admit();
            }
        }
    }

    /** If what it replaces ran here, the gate knows of its end sooner than the servers do. */
    private boolean waitsForAnotherNode(AllocationRunner runner) {
        return heldBack.contains(runner.id())
                && !runners.containsKey(runner.work().allocation().placement().previous());
    }

    private List<Allocation> occupants(boolean stopping) {
        return runners.values().stream()
                .filter(runner -> runner.isAdmitted() && !runner.hasEnded() && runner.isStopping() == stopping)
                .map(runner -> runner.work().allocation())
                .toList();
    }

    private void collect(AllocationRunner runner) {
        runners.remove(runner.id());
        if (!forgotten.remove(runner.id())) {
            collected.add(runner.id());
        }
        collector.delete(runner.folder(), runner.store().folder());
    }

    private void collectOnSchedule() {
        relieveDisk();
        loop.after(gc.interval(), this::collectOnSchedule);
    }

    private void relieveDisk() {
        if (collector.diskIsTight()) {
            Collector.candidates(runners.values()).stream().findFirst().ifPresent(oldest -> {
                collect(oldest);
                loop.when(collector.caughtUp(), this::relieveDisk);
            });
        }
    }

    /** Folders whose state was damaged or lost. Those of allocations that the servers know are kept for their logs. */
    private void removeStrayFolders(Set<String> known) {
        try {
            for (Path root : Folders.list(allocRoot)) {
                String id = root.getFileName().toString();
                AllocationFolder folder = new AllocationFolder(root);
                if (!ID.matcher(id).matches() || runners.containsKey(id) || !Files.isDirectory(folder.agentFolder())) {
                    continue;
                }
                if (known.contains(id)) {
                    collector.deleteSecrets(folder);
                } else {
                    collector.delete(folder, stateRoot.resolve(id));
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot list {}: {}", allocRoot, e.toString());
        }
    }

    /** Stops the allocations whose {@code stop_on_client_after} this silence of the servers exceeds. */
    public void serversSilentFor(Duration silence) {
        loop.run(() -> runners.values().forEach(runner -> {
            Disconnect disconnect = runner.work().group().disconnect();
            Duration limit = disconnect == null ? null : disconnect.stopOnClientAfter();
            if (limit != null && !limit.isZero() && silence.compareTo(limit) > 0 && !runner.isStopping()) {
                runner.stop(TaskEvents.serversLost(limit), false);
            }
        }));
    }

    public List<AllocationView> list() {
        return loop.ask(() -> runners.values().stream().map(AllocationView::of).toList());
    }

    public Optional<AllocationView> find(String id) {
        return loop.ask(() -> Optional.ofNullable(runners.get(id)).map(AllocationView::of));
    }

    /** Acts on the named tasks of an allocation. Returns false if it is ending or has ended. */
    public boolean control(String id, Collection<String> tasks, Consumer<TaskRunner> action) {
        return loop.ask(() -> {
            AllocationRunner runner = runners.get(id);
            if (runner == null || runner.isStopping() || runner.hasEnded()) {
                return false;
            }
            tasks.forEach(name -> action.accept(requireNonNull(runner.tasks().get(name))));
            return true;
        });
    }

    /** Removes those of the chosen allocations that have ended, and returns how many there were. */
    public int collect(Predicate<String> chosen) {
        int count = loop.ask(() -> {
            List<AllocationRunner> ended = Collector.candidates(runners.values()).stream()
                    .filter(runner -> chosen.test(runner.id()))
                    .toList();
            ended.forEach(this::collect);
            return ended.size();
        });
        Loop.await(collector.caughtUp(), PATIENCE);
        return count;
    }

    /** Stops every task and takes no more. Returns once they are dead. */
    public void stopAll() {
        loop.run(() -> {
            retiring = true;
            runners.values().forEach(runner -> runner.stop(null, true));
            settle();
        });
        Loop.await(allStopped, PATIENCE.plus(host.maxKillTimeout().multipliedBy(3)));
    }

    @Override
    public void close() {
        loop.ask(() -> {
            runners.values().forEach(runner -> runner.tasks().values().forEach(TaskRunner::leave));
            return true;
        });
        collector.close();
    }
}
