package muster.client.access;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import muster.client.discovery.run.Agenda;
import muster.client.os.Signal;
import muster.client.servers.Line;
import muster.client.state.StateFile;
import muster.client.task.Loop;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.task.hook.TaskHook;
import muster.protocol.rpc.Rpc;
import muster.protocol.rpc.SignIdentity;
import muster.protocol.spec.task.WorkloadIdentity;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has a server sign a task's identities, hands them to the task, and renews those that expire. They are kept on disk, so
 * that the task can restart while no server answers.
 */
public final class TaskIdentities implements TaskHook {
    private static final Logger LOG = LoggerFactory.getLogger(TaskIdentities.class);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int PRIVATE_MODE = 0b110_000_000;

    /** For a task whose user only its driver knows. The folder keeps others out. */
    private static final int READABLE_MODE = 0b110_100_100;

    public record Kept(SortedMap<String, SignIdentity.Answer> byName) {}

    private final TaskContext task;
    private final List<WorkloadIdentity> identities;
    private final Line servers;
    private final Agenda agenda;
    private volatile PSortedMap<String, SignIdentity.Answer> tokens = TreePMap.empty();
    private CompletableFuture<Boolean> ready = CompletableFuture.completedFuture(true);
    private Loop.Timer timer = Loop.Timer.NONE;
    private boolean started;
    private boolean failing;
    private boolean closed;

    private TaskIdentities(TaskContext task, List<WorkloadIdentity> identities, Line servers, Agenda agenda) {
        this.task = task;
        this.identities = identities;
        this.servers = servers;
        this.agenda = agenda;
    }

    /** Nothing is signed that neither the task nor its templates could use. */
    public static Factory factory(Line servers, Agenda agenda) {
        return task -> {
            List<WorkloadIdentity> used = task.spec().allIdentities().stream()
                    .filter(each -> each.env()
                            || each.file()
                            || (each.isDefault() && !task.spec().templates().isEmpty()))
                    .toList();
            return used.isEmpty() ? Optional.empty() : Optional.of(new TaskIdentities(task, used, servers, agenda));
        };
    }

    @Override
    public synchronized CompletableFuture<?> prepare() throws IOException {
        restore();
        for (WorkloadIdentity identity : identities) {
            hand(identity);
        }
        ready = new CompletableFuture<>();
        releaseIfWhole();
        return ready;
    }

    @Override
    public synchronized void restore() {
        if (started) {
            return;
        }
        started = true;
        try {
            store().read().ifPresent(kept -> tokens = TreePMap.from(kept.byName()));
        } catch (IOException e) {
            LOG.warn("The identities of {} are signed again: {}", describe(), e.getMessage());
        }
        agenda.offload(this::refresh);
    }

    private StateFile<Kept> store() {
        return new StateFile<>(task.stateFolder().resolve("identities"), Kept.class);
    }

    private void releaseIfWhole() {
        boolean whole = identities.stream()
                .map(identity -> tokens.get(identity.name()))
                .allMatch(token -> token != null
                        && (token.expires() == null || token.expires().isAfter(agenda.now())));
        if (whole) {
            ready.complete(true);
        }
    }

    /** When the identity is to be signed: at once, half way through its token's life, or never again. */
    private Instant due(WorkloadIdentity identity) {
        SignIdentity.Answer token = tokens.get(identity.name());
        if (token == null) {
            return Instant.MIN;
        }
        return token.expires() == null
                ? Instant.MAX
                : token.issued()
                        .plus(Duration.between(token.issued(), token.expires()).dividedBy(2));
    }

    private void refresh() {
        try {
            for (WorkloadIdentity identity : identities) {
                if (!due(identity).isAfter(agenda.now())) {
                    var asked = new SignIdentity(
                            task.work().allocation().id(), task.spec().name(), identity.name());
                    accept(identity, servers.call(Rpc.SIGN, asked, CALL_TIMEOUT));
                }
            }
        } catch (IOException e) {
            complain(e);
        }
        schedule();
    }

    private synchronized void complain(IOException failure) {
        if (!failing && !closed) {
            LOG.warn("No server signs the identity of {} yet: {}", describe(), failure.getMessage());
        }
        failing = true;
    }

    private synchronized void schedule() {
        Instant next = Collections.min(identities.stream().map(this::due).toList());
        if (!closed && !next.equals(Instant.MAX)) {
            Instant now = agenda.now();
            Duration wait = next.isAfter(now.plus(RETRY)) ? Duration.between(now, next) : RETRY;
            timer = agenda.after(wait, () -> agenda.offload(this::refresh));
        }
    }

    private synchronized void accept(WorkloadIdentity identity, SignIdentity.Answer token) {
        if (closed) {
            return;
        }
        failing = false;
        boolean inUse = ready.isDone() && tokens.containsKey(identity.name());
        tokens = tokens.plus(identity.name(), token);
        try {
            store().write(new Kept(tokens));
            hand(identity);
        } catch (IOException e) {
            String problem = "cannot write identity \"%s\": %s".formatted(identity.name(), TaskFiles.explain(e));
            if (!ready.completeExceptionally(new IOException(problem, e))) {
                task.fail(problem);
            }
            return;
        }
        releaseIfWhole();
        String reason = "Identity \"%s\" was renewed".formatted(identity.name());
        if (inUse && identity.changeMode().equals("restart")) {
            task.restart(reason);
        } else if (inUse && identity.changeMode().equals("signal")) {
            task.signal(Signal.named(identity.changeSignal()), reason);
        }
    }

    private void hand(WorkloadIdentity identity) throws IOException {
        SignIdentity.Answer token = tokens.get(identity.name());
        if (token != null && identity.file()) {
            TaskFiles files = new TaskFiles(task);
            Path place = files.resolve(identity.path());
            boolean sheltered =
                    place.startsWith(task.folder().secrets(task.spec().name()));
            boolean ownerKnown = task.user() != null || task.spec().driver().equals("raw_exec");
            files.replace(
                    place,
                    token.token().getBytes(StandardCharsets.US_ASCII),
                    ownerKnown || !sheltered ? PRIVATE_MODE : READABLE_MODE,
                    null,
                    null);
        }
    }

    @Override
    public Map<String, String> environment() {
        Map<String, String> variables = new TreeMap<>();
        for (WorkloadIdentity identity : identities) {
            SignIdentity.Answer token = tokens.get(identity.name());
            if (token != null && identity.env()) {
                variables.put(identity.variable(), token.token());
            }
        }
        return variables;
    }

    @Override
    public String token() {
        SignIdentity.Answer token = tokens.get(WorkloadIdentity.DEFAULT.name());
        return token == null ? "" : token.token();
    }

    private String describe() {
        return "task %s of allocation %s"
                .formatted(task.spec().name(), task.work().allocation().id());
    }

    @Override
    public synchronized void close() {
        closed = true;
        timer.cancel();
    }
}
