package muster.client.task.hook;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import muster.client.allocation.AllocationFolder;
import muster.client.os.Signal;
import muster.client.os.UnixUser;
import muster.client.task.TaskEnvironment;
import muster.client.task.Work;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;

/** What a {@link TaskHook} may know of its task and do to it. Any thread may call, and no call blocks. */
public interface TaskContext {
    /** How a script ended, with the last of what it wrote to both streams. */
    record ScriptResult(int exitCode, String output) {}

    /** A script found no run of the task to enter. */
    final class NotRunning extends IOException {
        public NotRunning() {
            super("the task is not running");
        }
    }

    /** As of the latest launch. */
    Work work();

    TaskSpec spec();

    AllocationFolder folder();

    /** Who owns the task's files, or null for the agent. */
    @Nullable
    UnixUser user();

    /** A folder that only the agent can enter, for what the next agent must know. It goes with the allocation's files. */
    Path stateFolder();

    /** As the task sees it, with what its hooks have added so far. */
    TaskEnvironment environment();

    /** The same, but {@code NOMAD_TASK_DIR} and its like are the paths by which the agent reaches those folders. */
    TaskEnvironment hostEnvironment();

    /** As the task would see it without this hook and those after it. */
    TaskEnvironment environmentBefore(TaskHook hook);

    /** The token with which the task's templates read, or empty for none. */
    String token();

    void emit(TaskEvent event);

    /** Restarts a running task without using up an attempt. Its hooks are prepared again. */
    void restart(String reason);

    /** Does nothing unless the task runs. */
    void signal(Signal signal, String reason);

    /** Ends the task for good, as failed. */
    void fail(String reason);

    /** Runs a command inside the task. Fails if the task is not running, or if the time runs out, which ends the command. */
    CompletableFuture<ScriptResult> runScript(List<String> command, Duration timeout);
}
