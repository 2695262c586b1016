package muster.client.driver.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.cgroup.Cgroup;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.os.Invocation;
import muster.client.os.ProcessId;
import muster.client.os.Program;
import muster.client.os.Spawn;
import muster.client.os.SystemFiles;

/**
 * The small shell that is a task's parent, and the files in which it records itself, the task and how the task ended. Only
 * a parent can learn an exit code, and the agent may not be there when the task ends.
 */
final class Supervisor {
    static final String MARKER = "MUSTER_RUN_ID";
    /** The smallest shell at hand. */
    static final String SHELL = SystemFiles.tool("dash").map(Path::toString).orElse("/bin/sh");

    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;
    private static final Pattern ENDED_BY_ITSELF = Pattern.compile("\\s*|(?s).*(Done|Exit).*");

    // $? is 137 both after "exit 137" and after SIGKILL, but a shell's report on a job tells them apart.
    // Bash makes one only under job control. That also gives the task a process group, as setsid does
    // otherwise, but ends a wait for a task that is only stopped. Descriptors 3 and 4 keep the pipes open,
    // which spares the task a SIGPIPE should its log pump die. Nothing of the user's is shell text.
    private static final String SCRIPT = """
            run=$1 boot=$2 out=$3 err=$4 score=$5 events=$6 apart=$7; shift 7
            note() { read -r stat </proc/self/stat; printf '%s\\n%s\\n' "$boot" "$stat" >"$run/$1"; }
            trap '' HUP INT QUIT TERM USR1 USR2 ALRM PIPE
            [ -z "$BASH_VERSION" ] || { set -m +o posix; apart=; }
            note supervisor || exit; exec 3<>"$out" 4<>"$err"
            task() { exec >"$out" 2>"$err" 3>&- 4>&-; note task || exit
            [ "$score" = 0 ] || echo "$score" >/proc/self/oom_score_adj
            """ + Enclosure.ENTER + """
            exec $apart "$@"; }
            exec >>"$run/report" 2>&1; task "$@" &
            while wait $!; code=$?; [ -z "$apart" ] && kill -0 $! 2>/dev/null; do : >"$run/report"; sleep 1; done; jobs
            [ $code = 0 ] || while read -r name count; do
            [ "$name" != oom_kill ] || [ "$count" = 0 ] || : >"$run/oom"; done <"$events"
            echo $code >"$run/exit"
            """;

    /** What is supervised. The environment is as {@link Invocation#carried}. */
    record Task(List<String> command, List<String> environment, long oomScore) {}

    private final Run run;

    Supervisor(Run run) {
        this.run = run;
    }

    /** Says what the host lacks, if anything. */
    static Optional<String> missingTool() {
        try {
            SystemFiles.requiredTool("setsid");
            boolean capable = succeeds(SystemFiles.requiredTool("env"), "-S", Invocation.LAUNCHING)
                    && succeeds(SystemFiles.requiredTool("split"), "--numeric-suffixes=1", "--bytes=1", "/dev/null");
            return capable
                    ? Optional.empty()
                    : Optional.of("env and split must be those of GNU coreutils 8.31 or later");
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static boolean succeeds(String... command) throws IOException {
        return Program.run(new ProcessBuilder(command), new byte[0], Duration.ofSeconds(30))
                        .code()
                == 0;
    }

    /** It is born holding the task's pipes: were the agent to die while nobody else held them, their pumps would end. */
    ProcessId start(String shell, Path stdout, Path stderr, Enclosure enclosure, Task task) throws IOException {
        Cgroup cgroup = enclosure.cgroup();
        List<String> argv = new ArrayList<>(List.of(shell, "-c", SCRIPT, "muster-supervisor"));
        Stream.of(
                        run.folder(),
                        ProcessId.THIS_BOOT,
                        stdout,
                        stderr,
                        task.oomScore(),
                        cgroup == null ? "/dev/null" : cgroup.memoryEvents(),
                        SystemFiles.requiredTool("setsid"))
                .forEach(value -> argv.add(value.toString()));
        argv.addAll(enclosure.arguments(task.command()));
        return Spawn.detached(argv, task.environment(), Spawn.Streams.writing(stdout, stderr));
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
            return new TaskHandle.Exit(
                    code,
                    code > SIGNALLED && code <= SIGNALLED + LAST_SIGNAL && wasSignalled() ? code - SIGNALLED : 0,
                    Files.getLastModifiedTime(file).toInstant(),
                    Files.exists(run.folder().resolve("oom")));
        } catch (IOException | NumberFormatException e) {
            return TaskHandle.Exit.vanished();
        }
    }

    /** The supervisor has no locale, so its report is in English. */
    private boolean wasSignalled() {
        return SystemFiles.read(run.folder().resolve("report").toString())
                .filter(ENDED_BY_ITSELF.asMatchPredicate())
                .isEmpty();
    }
}
