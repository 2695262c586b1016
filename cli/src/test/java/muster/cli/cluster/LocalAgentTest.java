package muster.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import muster.cli.config.AgentConfig;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.config.Keys;
import muster.cli.config.ServerConfig;
import muster.hcl.source.Source;
import muster.persistence.embedded.JournalNode;
import org.junit.jupiter.api.Test;

class LocalAgentTest {
    private static final Path ROOT = Path.of("/cluster");

    @Test
    void theFilesItWritesStartAgentsThatFindEachOther() {
        JournalNode journal = JournalNode.alone(ROOT, 4649);
        List<LocalAgent> servers =
                List.of(LocalAgent.server(1, ROOT, 4646, journal), LocalAgent.server(2, ROOT, 4656, journal));
        AgentConfig server = read(servers.get(1));
        AgentConfig first = read(LocalAgent.client(1, ROOT, 5646, servers));
        AgentConfig second = read(LocalAgent.client(2, ROOT, 5656, servers));

        assertThat(ServerConfig.settings(server, ROOT).journal().contactPoints())
                .containsExactly(journal.contactPoint());
        assertThat(first.servers()).contains(server.rpc().advertised());
        assertThat(first.get(Keys.MAX_DYNAMIC_PORT)).isLessThan(second.get(Keys.MIN_DYNAMIC_PORT));
    }

    private static AgentConfig read(LocalAgent agent) {
        ConfigReader.Result read =
                ConfigReader.read(Configuration.EMPTY, List.of(Source.of(agent.name(), agent.configuration())));
        return AgentConfig.of(read.configuration(), read.warnings());
    }
}
