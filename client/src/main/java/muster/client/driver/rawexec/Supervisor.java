package muster.client.driver.rawexec;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.os.Folders;
import muster.client.os.Invocation;
import muster.client.os.ProcessId;
import muster.client.os.Spawn;
import muster.client.os.SystemFiles;
import org.pcollections.TreePMap;

/**
 * The small shell that is a task's parent, and the files in which it records itself, the task and the exit code. Only a
 * parent can learn an exit code, and the agent may not be there when the task ends.
 */
final class Supervisor {
    private static final String MARKER = "MUSTER_RUN_ID";
    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;

    // The task runs in the foreground because a shell makes background commands ignore SIGINT. Descriptors 3 and 4 keep
    // the pipes open, which spares the task a SIGPIPE should its log pump die. Nothing of the user's is shell text.
    private static final String SCRIPT = """
            run=$1 boot=$2 out=$3 err=$4 dir=$5 oom=$6; shift 6
            note() { read -r stat </proc/self/stat; printf '%s\\n%s\\n' "$boot" "$stat" >"$run/$1"; }
            trap : HUP INT QUIT TERM USR1 USR2 ALRM PIPE
            note supervisor || exit; exec 3<>"$out" 4<>"$err"
            (exec >"$out" 2>"$err" 3>&- 4>&-; [ "$oom" = 0 ] || echo "$oom" >/proc/self/oom_score_adj
            note task && cd "$dir" && exec "$@"); echo $? >"$run/exit"
            """;

    private final Run run;

    Supervisor(Run run) {
        this.run = run;
    }

    /** Says what the host lacks, if anything. */
    static Optional<String> missingTool() {
        try {
            SystemFiles.requiredTool("setsid");
            boolean capable = succeeds(SystemFiles.requiredTool("env"), "-S", "-i --")
                    && succeeds(SystemFiles.requiredTool("split"), "--numeric-suffixes=1", "--bytes=1", "/dev/null");
            return capable
                    ? Optional.empty()
                    : Optional.of("env and split must be those of GNU coreutils 8.30 or later");
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static boolean succeeds(String... command) throws IOException {
        try {
            return new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    ProcessId start(
            Launch launch, List<String> command, SortedMap<String, String> environment, Path folder, int oomScore)
            throws IOException {
        Invocation task = Invocation.of(command, TreePMap.from(environment).plus(MARKER, run.id()), launch.user());
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "muster-supervisor"));
        Stream.of(run.folder(), ProcessId.THIS_BOOT, launch.stdout(), launch.stderr(), folder, oomScore)
                .forEach(value -> argv.add(value.toString()));
        argv.add(SystemFiles.requiredTool("setsid"));
        argv.addAll(task.argv());
        Folders.create(run.folder(), Folders.PRIVATE);
        return Spawn.detached(argv, task.environment());
    }

    /** The variable that every process of this run inherits. */
    String marker() {
        return MARKER + "=" + run.id();
    }

    Optional<ProcessId> process() {
        return ProcessId.load(run.folder().resolve("supervisor"));
    }

    Optional<ProcessId> task() {
        return ProcessId.load(run.folder().resolve("task"));
    }

    TaskHandle.Exit exit() {
        Path file = run.folder().resolve("exit");
        try {
            int code = Integer.parseInt(Files.readString(file).strip());
            int signal = code > SIGNALLED && code <= SIGNALLED + LAST_SIGNAL ? code - SIGNALLED : 0;
            return new TaskHandle.Exit(
                    code, signal, Files.getLastModifiedTime(file).toInstant());
        } catch (IOException | NumberFormatException e) {
            return TaskHandle.Exit.vanished();
        }
    }
}
