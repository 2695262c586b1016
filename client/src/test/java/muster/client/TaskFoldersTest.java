package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.IDLE;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.service;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import muster.client.os.UnixUser;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.task.LogConfig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a task does to its folders must not reach beyond them through the agent. */
class TaskFoldersTest extends NodeFixture {
    private Path outside;

    @BeforeEach
    void makeAFolderOfTheHost() throws IOException {
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx--x--x"));
        outside = Files.createDirectory(home.resolve("outside"));
        Files.setPosixFilePermissions(outside, PosixFilePermissions.fromString("rwx------"));
        Files.writeString(outside.resolve("main.stdout.0"), "host-only");
    }

    private void assertOutsideIsUntouched() throws IOException {
        assertThat(outside.toFile().list()).containsExactly("main.stdout.0");
        assertThat(outside.resolve("main.stdout.0")).hasContent("host-only");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(outside)))
                .isEqualTo("rwx------");
        assertThat(Files.getOwner(outside)).isEqualTo(Files.getOwner(home));
    }

    private List<String> mounts() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/mounts")).stream()
                .filter(line -> line.contains(home.toString()))
                .toList();
    }

    private String log(String id) throws IOException {
        return get("/v1/client/fs/logs/" + id + "?task=main&type=stdout&plain=true")
                .text();
    }

    @Test
    void aLinkInPlaceOfTheLogFolderLeadsNeitherRotationNorAReaderOutside() throws IOException {
        String swap = "cd ../alloc; mv logs old; ln -s %s logs; touch swapped; ".formatted(outside);
        String id = place(batch(
                task(swap + awaiting("go") + "; seq 400000").with(TaskSpec::logConfig, new LogConfig(1, 1, false))));
        eventually(() -> assertThat(file(id, "alloc/swapped")).exists());

        assertThat(log(id)).doesNotContain("host-only");
        touch(id, "go");

        assertThat(log(reaches(id, COMPLETE))).endsWith("\n400000\n");
        assertOutsideIsUntouched();
    }

    @Test
    void linksAndPipesUnderTheNamesOfLogFilesMakeWay() throws IOException {
        String plant = "cd ../alloc/logs; ln -s %s main.stdout.1; mkfifo main.stdout.2 main.stdout.9; "
                .formatted(outside.resolve("main.stdout.0"));

        String id =
                run(batch(task(plant + "seq 400000").with(TaskSpec::logConfig, new LogConfig(3, 1, false))), COMPLETE);

        assertThat(log(id).lines().count()).isEqualTo(400_000);
        assertThat(get("/v1/client/fs/cat/" + id + "?path=alloc/logs/main.stdout.9")
                        .status())
                .isEqualTo(400);
        assertOutsideIsUntouched();
    }

    @Test
    void aUserCanAddLogsOfItsOwnButNotChangeTheAgents() throws IOException {
        SampleRuntimes.need(UnixUser.agentIsRoot(), "root");
        String script = "cd ../alloc/logs; echo mine >app.log; cat app.log; rm -f main.stdout.0 || echo kept";

        assertThat(output(run(batch(task(script).with(TaskSpec::user, "nobody")), COMPLETE)))
                .isEqualTo("mine\nkept\n");
    }

    @Test
    void linksLeftForTheNextRunGiveTheUserNothingOutside() throws IOException {
        String script = "rmdir local tmp; ln -s %s local; ln -s %s/new tmp; exit 1".formatted(outside, outside);
        TaskSpec task = task(script).with(TaskSpec::restartPolicy, Jobs.restarts(1));

        String id = run(batch(task.with(TaskSpec::user, UnixUser.agentIsRoot() ? "nobody" : "")), FAILED);

        assertThat(exitCodes(id)).containsExactly("1", "1");
        assertOutsideIsUntouched();
    }

    @Test
    void secretsAreInMemoryWithinTheirSizeAndLastAsLongAsTheAllocationRuns() throws IOException {
        SampleRuntimes.need(UnixUser.agentIsRoot(), "root");
        TaskSpec task =
                task("stat -fc %T secrets; echo run >>secrets/runs; head -c 3M /dev/zero >secrets/big || echo full;"
                        + " wc -c <secrets/big; rm secrets/big; wc -l <secrets/runs; echo up; " + IDLE);
        String id =
                run(service(task.with(TaskSpec::resources, task.resources().with(Resources::secretsMb, 2))), RUNNING);
        prints(id, "1\nup\n");

        restartAgent();
        eventually(() -> assertThat(ask("PUT", "/v1/client/allocation/" + id + "/restart", "{\"TaskName\":\"main\"}")
                        .status())
                .isEqualTo(200));

        prints(id, "2\nup\n");
        assertThat(output(id)).matches("(?s)tmpfs\nfull\n20[0-9]{5}\n.*");
        assertThat(mounts()).hasSize(1);
        stop(id);
        reaches(id, COMPLETE);
        assertThat(mounts()).isEmpty();
    }

    @Test
    void noSecretOutlastsItsAllocationEvenIfItsStateIsLost() throws IOException {
        String ended = run(batch(task("echo hush >secrets/key")), COMPLETE);
        assertThat(file(ended, "main/secrets")).isEmptyDirectory();
        String forgotten = run(service(task(IDLE)), RUNNING);
        String stopped = place(service(task("echo hush >secrets/key; echo up; " + IDLE)));
        prints(stopped, "up");
        agent.close();
        for (String id : List.of(forgotten, stopped)) {
            Files.delete(home.resolve("client/allocations").resolve(id).resolve("progress"));
        }
        stop(stopped);
        plan(new AllocationEvent.AllocationRemoved(forgotten));

        startAgent();

        eventually(() -> assertThat(file(forgotten, "")).doesNotExist());
        eventually(() -> assertThat(file(stopped, "main/secrets")).isEmptyDirectory());
        assertThat(output(stopped)).isEqualTo("up\n");
        assertThat(mounts()).isEmpty();
    }
}
