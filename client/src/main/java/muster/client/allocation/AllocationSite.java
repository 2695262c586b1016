package muster.client.allocation;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import muster.client.driver.Launch;
import muster.client.os.Folders;
import muster.client.task.Host;
import muster.client.task.Lane;
import muster.client.task.Work;
import muster.client.task.hook.AllocationHook;
import muster.client.task.hook.Steps;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the tasks of one allocation share on this node: its folders, and what its hooks set up. Any thread may call. */
public final class AllocationSite {
    private static final Logger LOG = LoggerFactory.getLogger(AllocationSite.class);

    private final AllocationFolder folder;
    private final AllocationStore store;
    private final Lane lane;
    private final List<AllocationHook> hooks;
    private @Nullable CompletableFuture<Boolean> preparation;

    AllocationSite(Host host, Work work, AllocationFolder folder, AllocationStore store) {
        this.folder = folder;
        this.store = store;
        lane = new Lane(host.loop());
        hooks = host.hooks().allocation().stream()
                .flatMap(factory -> factory.forAllocation(work, folder, store.hooks()).stream())
                .toList();
    }

    public AllocationFolder folder() {
        return folder;
    }

    /** The folder that holds the runs of all the allocation's tasks. */
    public Path runs() {
        return store.runs();
    }

    /** Where one task's hooks keep their state. */
    public Path hookState(String task) {
        return store.folder().resolve("tasks").resolve(task);
    }

    /** All tasks wait for the same attempt, which none of them can cancel. */
    public synchronized CompletableFuture<Boolean> prepared() {
        if (preparation == null || preparation.isCompletedExceptionally()) {
            List<Steps.Step> steps = new ArrayList<>(List.of(this::buildFolders));
            hooks.forEach(hook -> steps.add(hook::prepare));
            preparation = Steps.inOrder(steps, lane);
        }
        return preparation.copy();
    }

    public CompletableFuture<?> mended() {
        return CompletableFuture.allOf(hooks.stream().map(AllocationHook::mend).toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<?> buildFolders() throws IOException {
        folder.buildShared();
        if (!hooks.isEmpty()) {
            Folders.create(store.hooks(), Folders.PRIVATE);
        }
        return CompletableFuture.completedFuture(true);
    }

    public Map<String, String> environment() {
        SortedMap<String, String> variables = new TreeMap<>();
        hooks.forEach(hook -> variables.putAll(hook.environment()));
        return variables;
    }

    public Optional<String> address() {
        return hooks.stream().flatMap(hook -> hook.address().stream()).findFirst();
    }

    public Launch adjust(TaskSpec task, Launch launch) throws IOException {
        Launch adjusted = launch;
        for (AllocationHook hook : hooks) {
            adjusted = hook.adjust(task, adjusted);
        }
        return adjusted;
    }

    /** Completes once the secrets are gone and every hook has let go, or failed to. */
    synchronized CompletableFuture<Void> release() {
        if (preparation != null) {
            preparation.cancel(false);
        }
        return CompletableFuture.runAsync(this::letGo, lane);
    }

    private void letGo() {
        try {
            folder.destroySecrets();
        } catch (IOException e) {
            LOG.warn("Cannot remove the secrets in {}: {}", folder.root(), e.toString());
        }
        for (int index = hooks.size() - 1; index >= 0; index--) {
            try {
                hooks.get(index).release();
            } catch (IOException | RuntimeException e) {
                LOG.warn("Cannot release all that {} held: {}", folder.root(), e.toString());
            }
        }
    }
}
