package muster.client.discovery.registry;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import muster.client.discovery.check.Cadence;
import muster.client.discovery.check.Probe;
import muster.client.discovery.check.Verdict;
import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.definition.Definitions;
import muster.client.discovery.definition.ServiceDefinition;
import muster.client.discovery.run.Agenda;
import muster.client.state.StateFile;
import muster.client.task.Loop;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The services and checks of one agent. What came through the API, and how every check stands, outlives a restart.
 * Methods throw {@link NoSuchElementException} for an unknown id, and {@link IllegalArgumentException} for what they
 * refuse; either way nothing has changed.
 */
public final class Registry implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
    private static final Duration SAVE_DELAY = Duration.ofMillis(200);
    private static final String NODE_MAINTENANCE = "_node_maintenance";
    private static final String SERVICE_MAINTENANCE = "_service_maintenance:";

    /** What is kept on disk. */
    public record Stored(
            List<LocalService> services, List<CheckDefinition> checks, SortedMap<String, Verdict> verdicts) {}

    public record Contents(List<LocalService> services, List<LocalCheck> checks) {}

    private record Owned(LocalService service, Author author) {}

    private final Agenda agenda;
    private final StateFile<Stored> file;
    private final Runnable onChange;
    private final SortedMap<String, Owned> services = new TreeMap<>();
    private final SortedMap<String, LiveCheck> checks = new TreeMap<>();
    private final LiveCheck.Listener findings = new Findings();
    private Map<String, Verdict> remembered = Map.of();
    private boolean changed;
    private boolean unsaved;
    private Loop.@Nullable Timer saving;

    /** {@code onChange} runs after any change but one of output alone. It must not block. */
    public Registry(Agenda agenda, Path file, Runnable onChange) {
        this.agenda = agenda;
        this.file = new StateFile<>(file, Stored.class);
        this.onChange = onChange;
    }

    public synchronized void start(Definitions configured) throws IOException {
        Stored stored = file.read().orElse(new Stored(List.of(), List.of(), TreePMap.empty()));
        remembered = stored.verdicts();
        stored.services().forEach(service -> put(service, Author.API));
        stored.checks().forEach(check -> put(check, Author.API));
        configure(configured);
        remembered = Map.of();
    }

    /** Makes what comes from the configuration match it. A check that has not changed runs on undisturbed. */
    public synchronized void configure(Definitions configured) {
        Set<String> serviceIds = configured.services().stream()
                .map(service -> service.service().id())
                .collect(Collectors.toSet());
        Set<String> checkIds =
                configured.allChecks().stream().map(CheckDefinition::id).collect(Collectors.toSet());
        changed |= services.values()
                .removeIf(owned -> owned.author() == Author.CONFIGURATION
                        && !serviceIds.contains(owned.service().id()));
        configured.services().forEach(service -> put(service.service(), Author.CONFIGURATION));
        configured.allChecks().forEach(check -> put(check, Author.CONFIGURATION));
        removeChecks(check -> (check.author == Author.CONFIGURATION && !checkIds.contains(check.definition.id()))
                || !(check.definition.serviceId().isEmpty() || services.containsKey(check.definition.serviceId())));
        publishQuietly();
    }

    /** With {@code replaceChecks}, the service keeps no check that the definition lacks. */
    public synchronized void register(ServiceDefinition definition, boolean replaceChecks) throws IOException {
        String id = definition.service().id();
        Set<String> checkIds =
                definition.checks().stream().map(CheckDefinition::id).collect(Collectors.toSet());
        requireRoom("services", services, Set.of(id));
        requireRoom("checks", checks, checkIds);
        put(definition.service(), Author.API);
        definition.checks().forEach(check -> put(check, Author.API));
        if (replaceChecks) {
            removeChecks(check -> check.definition.serviceId().equals(id)
                    && !checkIds.contains(check.definition.id())
                    && !(check.definition.probe() instanceof Probe.Maintenance));
        }
        publish();
    }

    public synchronized void register(CheckDefinition check) throws IOException {
        if (!check.serviceId().isEmpty() && !services.containsKey(check.serviceId())) {
            throw new IllegalArgumentException(
                    "ServiceID \"%s\" does not exist on this agent".formatted(check.serviceId()));
        }
        requireRoom("checks", checks, Set.of(check.id()));
        put(check, Author.API);
        publish();
    }

    public synchronized void deregisterService(String id) throws IOException {
        known("service", services, id);
        removeService(id);
        publish();
    }

    public synchronized void deregisterCheck(String id) throws IOException {
        removeChecks(known("check", checks, id)::equals);
        publish();
    }

    /** A TTL check's word on itself. */
    public synchronized void report(String id, Verdict verdict) {
        LiveCheck check = known("check", checks, id);
        if (!(check.definition.probe() instanceof Probe.Ttl)) {
            throw new IllegalArgumentException("check \"%s\" has no TTL, so it takes no reports".formatted(id));
        }
        check.awaitReport();
        findings.found(check, verdict);
    }

    /** Of one service or, if {@code serviceId} is empty, of the node. */
    public synchronized void maintain(String serviceId, boolean enable, String reason) throws IOException {
        boolean node = serviceId.isEmpty();
        if (!node) {
            known("service", services, serviceId);
        }
        String id = node ? NODE_MAINTENANCE : SERVICE_MAINTENANCE + serviceId;
        if (enable) {
            String name = (node ? "Node" : "Service") + " Maintenance Mode";
            String notes = reason.isEmpty() ? "No reason was given for this maintenance" : reason;
            put(
                    new CheckDefinition(
                            id,
                            name,
                            serviceId,
                            notes,
                            new Probe.Maintenance(),
                            Cadence.NONE,
                            CheckStatus.CRITICAL,
                            Duration.ZERO),
                    Author.API);
        } else {
            removeChecks(check -> check.definition.id().equals(id));
        }
        publish();
    }

    public synchronized Contents contents() {
        return new Contents(
                services.values().stream().map(Owned::service).toList(),
                checks.values().stream().map(LiveCheck::describe).toList());
    }

    private static <T> T known(String kind, Map<String, T> all, String id) {
        T found = all.get(id);
        if (found == null) {
            throw new NoSuchElementException(
                    "Unknown %s ID \"%s\": it is not registered with this agent".formatted(kind, id));
        }
        return found;
    }

    private static void requireRoom(String kind, Map<String, ?> all, Set<String> ids) {
        long added = ids.stream().filter(id -> !all.containsKey(id)).count();
        if (added > 0 && all.size() + added > Definitions.MOST) {
            throw new IllegalArgumentException("an agent takes at most %d %s".formatted(Definitions.MOST, kind));
        }
    }

    private void put(LocalService service, Author author) {
        Owned owned = new Owned(service, author);
        changed |= !owned.equals(services.put(service.id(), owned));
    }

    private void put(CheckDefinition definition, Author author) {
        LiveCheck old = checks.get(definition.id());
        if (old != null && old.definition.equals(definition)) {
            changed |= old.author != author;
            old.author = author;
            return;
        }
        Verdict verdict = remembered.getOrDefault(
                definition.id(), new Verdict(requireNonNullElse(definition.initial(), CheckStatus.CRITICAL), ""));
        if (old != null) {
            old.stop();
            // A new interval or note is no reason to take a healthy service out.
            verdict = definition.initial() == null
                            && old.definition
                                    .probe()
                                    .type()
                                    .equals(definition.probe().type())
                    ? old.verdict()
                    : verdict;
        }
        LiveCheck check = new LiveCheck(definition, author, verdict, agenda, findings);
        checks.put(definition.id(), check);
        check.start();
        changed = true;
    }

    private void removeService(String id) {
        changed |= services.remove(id) != null;
        removeChecks(check -> check.definition.serviceId().equals(id));
    }

    private void removeChecks(Predicate<LiveCheck> unwanted) {
        for (LiveCheck check : checks.values().stream().filter(unwanted).toList()) {
            check.stop();
            checks.remove(check.definition.id());
            changed = true;
        }
    }

    /** Returns once a change is safely on disk. If it cannot be stored, the next call tries again. */
    private void publish() throws IOException {
        announce();
        if (saving != null) {
            saving.cancel();
            saving = null;
        }
        if (unsaved) {
            file.writeDurably(stored());
            unsaved = false;
        }
    }

    private void announce() {
        if (changed) {
            LiveCheck.followAliases(checks.values(), services.keySet());
            changed = false;
            unsaved = true;
            onChange.run();
        }
    }

    /** Many checks change at once when a machine starts or fails, and one write serves them all. */
    private void publishSoon() {
        announce();
        if (unsaved && saving == null) {
            saving = agenda.after(SAVE_DELAY, () -> agenda.offload(this::publishQuietly));
        }
    }

    private synchronized void publishQuietly() {
        try {
            publish();
        } catch (IOException e) {
            LOG.warn("Cannot store this agent's services and checks: {}", e.toString());
        }
    }

    private Stored stored() {
        SortedMap<String, Verdict> verdicts = new TreeMap<>();
        checks.forEach((id, check) -> verdicts.put(id, check.verdict()));
        return new Stored(
                services.values().stream()
                        .filter(owned -> owned.author() == Author.API)
                        .map(Owned::service)
                        .toList(),
                checks.values().stream()
                        .filter(check -> check.author == Author.API)
                        .map(check -> check.definition)
                        .toList(),
                verdicts);
    }

    @Override
    public synchronized void close() {
        publishQuietly();
        unsaved = false;
        checks.values().forEach(LiveCheck::stop);
        checks.clear();
    }

    private final class Findings implements LiveCheck.Listener {
        @Override
        public void found(LiveCheck check, Verdict verdict) {
            ifRegistered(check, () -> {
                if (check.take(verdict)) {
                    LOG.info(
                            "Check \"{}\" is {}",
                            check.definition.id(),
                            verdict.status().label());
                    changed = true;
                }
            });
        }

        @Override
        public void deadlineReached(LiveCheck check, long report) {
            ifRegistered(check, () -> {
                if (check.isLatest(report)) {
                    String last = check.verdict().output();
                    found(
                            check,
                            new Verdict(
                                    CheckStatus.CRITICAL,
                                    "TTL expired"
                                            + (last.isEmpty() || last.startsWith("TTL expired")
                                                    ? ""
                                                    : "; the last output was: " + last)));
                }
            });
        }

        @Override
        public void stayedCritical(LiveCheck check) {
            ifRegistered(check, () -> {
                if (check.verdict().status() == CheckStatus.CRITICAL) {
                    LOG.info(
                            "Deregistered service \"{}\", whose check \"{}\" stayed critical",
                            check.definition.serviceId(),
                            check.definition.id());
                    removeService(check.definition.serviceId());
                }
            });
        }

        private void ifRegistered(LiveCheck check, Runnable step) {
            synchronized (Registry.this) {
                if (check.equals(checks.get(check.definition.id()))) {
                    step.run();
                    publishSoon();
                }
            }
        }
    }
}
