package muster.client.template;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import muster.client.discovery.run.Agenda;
import muster.client.task.Loop;
import muster.client.task.TaskEvents;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.task.hook.TaskHook;
import muster.client.template.data.Feed;
import muster.client.template.data.Inquiry;
import muster.protocol.spec.task.Template;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renders one task's templates before it starts, and again whenever their data changes. All work is done in passes, one at
 * a time; what happens on other threads only asks for a pass.
 */
final class TaskTemplates implements TaskHook {
    private static final Logger LOG = LoggerFactory.getLogger(TaskTemplates.class);
    /** How long a start waits for a server before it says so, or makes do with the files that it has. */
    static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final int MOST_NAMED = 10;

    private record Start(CompletableFuture<Boolean> ready, Instant impatientAt) {}

    private final TaskContext task;
    private final Agenda agenda;
    private final List<RenderedFile> files;
    private final AtomicReference<@Nullable Start> requested = new AtomicReference<>();
    private final AtomicInteger passesAsked = new AtomicInteger();
    private volatile Map<String, String> variables = Map.of();
    private volatile boolean closed;

    // Used only in passes, and before the first.
    private boolean restored;
    private @Nullable Start start;
    private @Nullable Instant announceAt;
    private String lastComplaint = "";
    private Loop.Timer timer = Loop.Timer.NONE;

    TaskTemplates(TaskContext task, TemplateSettings settings, Feed feed, Agenda agenda) {
        this.task = task;
        this.agenda = agenda;
        files = IntStream.range(0, task.spec().templates().size())
                .mapToObj(position -> new RenderedFile(position, task, settings, feed, this::wake))
                .toList();
    }

    @Override
    public CompletableFuture<?> prepare() {
        Start asked = new Start(new CompletableFuture<>(), agenda.now().plus(PATIENCE));
        requested.set(asked);
        wake();
        return asked.ready();
    }

    @Override
    public void restore() {
        // Before any pass, since the task's services are planned with its variables as soon as this returns.
        takeOverFiles();
        publishVariables();
        wake();
    }

    @Override
    public Map<String, String> environment() {
        return variables;
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }

    private void wake() {
        if (passesAsked.getAndIncrement() == 0) {
            agenda.offload(() -> {
                for (int asked = passesAsked.get(); asked > 0; asked = passesAsked.addAndGet(-asked)) {
                    pass();
                }
            });
        }
    }

    private void pass() {
        timer.cancel();
        try {
            if (!closed) {
                Instant now = agenda.now();
                advance(now).stream()
                        .min(Comparator.naturalOrder())
                        .ifPresent(next ->
                                timer = agenda.after(Duration.between(now, next).plusMillis(1), this::wake));
            }
        } catch (IOException | RuntimeException e) {
            if (!closed) {
                LOG.debug("A template of task {} failed", task.spec().name(), e);
                task.fail("Template failed: " + TaskFiles.explain(e));
            }
            closed = true;
        }
        if (closed) {
            files.forEach(file -> file.inquiry().close());
        }
    }

    /** Returns the times at which there may be more to do. */
    private List<Instant> advance(Instant now) throws IOException {
        takeOverFiles();
        Start asked = requested.getAndSet(null);
        start = asked != null ? asked : start;
        List<Instant> wakeUps = new ArrayList<>();
        for (RenderedFile file : files) {
            try {
                if (asked != null) {
                    file.beforeRun(task.spec().restartPolicy().renderTemplates());
                }
                file.update(now, start != null, () -> task.environmentBefore(this))
                        .ifPresent(wakeUps::add);
            } catch (IOException | RuntimeException e) {
                throw new IOException(file.spec().destination() + ": " + TaskFiles.explain(e), e);
            }
        }
        publishVariables();
        (start != null ? admit(start, now) : announce(now)).ifPresent(wakeUps::add);
        return wakeUps;
    }

    private void takeOverFiles() {
        if (!restored) {
            restored = true;
            files.forEach(RenderedFile::restore);
        }
    }

    private void publishVariables() {
        Map<String, String> merged = new HashMap<>();
        files.forEach(file -> merged.putAll(file.variables()));
        variables = merged;
    }

    private Optional<Instant> admit(Start waiting, Instant now) throws IOException {
        boolean impatient = !now.isBefore(waiting.impatientAt());
        if (files.stream().allMatch(file -> file.isConfirmed() || (impatient && file.exists()))) {
            // The run begins with the files as they are, so it need not hear of earlier changes.
            markAnnounced();
            start = null;
            lastComplaint = "";
            waiting.ready().complete(true);
            return Optional.empty();
        }
        complain(impatient);
        return impatient ? Optional.empty() : Optional.of(waiting.impatientAt());
    }

    private void complain(boolean impatient) {
        List<String> unanswered = missing(Inquiry::unanswered);
        List<String> names = unanswered.isEmpty() ? missing(Inquiry::absent) : impatient ? unanswered : List.of();
        String complaint = "Missing: " + String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? ", and %d more".formatted(names.size() - MOST_NAMED) : "")
                + (unanswered.isEmpty() ? "" : " (no server has answered yet)");
        if (!names.isEmpty() && !complaint.equals(lastComplaint)) {
            lastComplaint = complaint;
            task.emit(TaskEvents.event("Template", complaint, Map.of()));
        }
    }

    private List<String> missing(Function<Inquiry, Set<String>> kind) {
        return files.stream()
                .filter(file -> !file.isConfirmed())
                .flatMap(file -> kind.apply(file.inquiry()).stream())
                .distinct()
                .toList();
    }

    /** After a random part of the splay, so that the allocations of a job do not all restart at once. */
    private Optional<Instant> announce(Instant now) throws IOException {
        List<Template> changed = files.stream()
                .filter(RenderedFile::isUnannounced)
                .map(RenderedFile::spec)
                .toList();
        if (changed.isEmpty()) {
            announceAt = null;
            return Optional.empty();
        }
        if (announceAt == null) {
            long splay = changed.stream()
                    .filter(each -> !each.changeMode().equals("noop"))
                    .mapToLong(each -> each.splay().toMillis())
                    .max()
                    .orElse(0);
            announceAt = now.plusMillis(ThreadLocalRandom.current().nextLong(splay + 1));
        }
        if (now.isBefore(announceAt)) {
            return Optional.of(announceAt);
        }
        new ChangeModes(task).announce(changed);
        markAnnounced();
        return Optional.empty();
    }

    private void markAnnounced() throws IOException {
        announceAt = null;
        for (RenderedFile file : files) {
            file.announced();
        }
    }
}
