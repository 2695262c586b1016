package muster.client.servers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import muster.client.state.StateFolder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerMemoryTest {
    @TempDir
    Path folder;

    private List<String> runWith(String configured, String... learned) throws IOException {
        ServerList servers = new ServerList(null);
        servers.configure(List.of(configured));
        try (StateFolder state = new StateFolder(folder)) {
            new ServerMemory(servers, state).start();
            servers.learn(List.of(learned), true);
        }
        return servers.all().stream().map(ServerAddress::toString).toList();
    }

    @Test
    void learnedServersOutliveARestartButNotAChangeOfConfiguration() throws IOException {
        runWith("old:4647", "new:4647");

        assertThat(runWith("old:4647")).containsExactly("old:4647", "new:4647");
        assertThat(runWith("other:4647")).containsExactly("other:4647");
    }
}
