package muster.client.task;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.client.allocation.AllocationFolder;
import muster.client.os.Signal;
import muster.client.os.UnixUser;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskContext.ScriptResult;
import muster.client.task.hook.TaskHook;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;

/** Carries what hooks ask of a task, from whichever thread, over to the loop. */
record HookContext(Loop loop, TaskRunner runner, TaskSite site) implements TaskContext {
    private static final int SCRIPT_OUTPUT_BYTES = 4096;

    @Override
    public Work work() {
        return site.work();
    }

    @Override
    public TaskSpec spec() {
        return site.spec();
    }

    @Override
    public AllocationFolder folder() {
        return site.folder();
    }

    @Override
    public @Nullable UnixUser user() {
        return site.user();
    }

    @Override
    public Path stateFolder() {
        return site.hookState();
    }

    @Override
    public TaskEnvironment environment() {
        return site.environment(false);
    }

    @Override
    public TaskEnvironment hostEnvironment() {
        return site.environment(true);
    }

    @Override
    public TaskEnvironment environmentBefore(TaskHook hook) {
        return site.environment(false, hook);
    }

    @Override
    public String token() {
        return site.token();
    }

    @Override
    public void emit(TaskEvent event) {
        loop.run(() -> runner.note(event));
    }

    @Override
    public void restart(String reason) {
        loop.run(() -> runner.restartIfStarted(reason));
    }

    @Override
    public void signal(Signal signal, String reason) {
        loop.run(() -> runner.signal(signal, reason));
    }

    @Override
    public void fail(String reason) {
        loop.run(() -> runner.stop(TaskEvents.failedByHook(reason), true));
    }

    @Override
    public CompletableFuture<ScriptResult> runScript(List<String> command, Duration timeout) {
        return runner.runningOnceFound()
                .thenCompose(found -> found.map(
                                running -> Scripts.start(loop, running, command, timeout, SCRIPT_OUTPUT_BYTES))
                        .orElseGet(() -> CompletableFuture.failedFuture(new NotRunning())));
    }
}
