package muster.client;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import muster.client.driver.docker.DockerSettings;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.PortClaim;
import muster.protocol.allocation.TaskEvent;
import muster.protocol.node.Capacity;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** A client on a {@link PrivateHost}, which the tests of a class share. */
abstract class EngineFixture extends NodeFixture {
    static final String UNTIL_STOPPED = "trap 'exit 0' TERM; " + Jobs.IDLE;

    static PrivateHost host;

    DockerSettings docker = DockerSettings.DEFAULT;

    @BeforeAll
    static void startHost(@TempDir Path folder) throws IOException {
        host = new PrivateHost(folder);
    }

    @AfterAll
    static void stopHost() throws IOException {
        if (host != null) {
            host.close();
            host = null;
        }
    }

    @Override
    ClientSettings settings() {
        try {
            RuntimeSettings runtime = SampleRuntimes.usual()
                    .with(
                            RuntimeSettings::docker,
                            docker.with(
                                    DockerSettings::sockets,
                                    List.of(host.socket().toString())))
                    .with(RuntimeSettings::network, host.plugins());
            return settings(home, List.of(server.address()), gc, meta, "docker,exec,raw_exec", runtime);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static TaskSpec container(String script, String moreConfig) {
        return SampleRuntimes.task(
                        "docker",
                        script,
                        "'image': '" + PrivateHost.IMAGE + "'" + (moreConfig.isEmpty() ? "" : ", " + moreConfig))
                .with(TaskSpec::killTimeout, Duration.ofSeconds(20));
    }

    /** Its port "web" is 8080 inside. */
    String placeWithPort(JobSpec job, int port) {
        return place(
                job,
                new Claim(new Capacity(100, 64, 10), List.of(new PortClaim("web", "127.0.0.1", port, 8080))),
                null,
                null);
    }

    String messages(String id) {
        return state(id, "main").events().stream().map(TaskEvent::message).collect(Collectors.joining("\n"));
    }
}
