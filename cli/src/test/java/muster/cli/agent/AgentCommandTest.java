package muster.cli.agent;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import muster.cli.FakeAgent;
import muster.cli.config.Keys;
import muster.cli.process.WorkFolder;
import muster.protocol.tls.Credentials;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentCommandTest {
    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    @TempDir
    Path folder;

    @Test
    void anEmptyFileDrawsAWarning() throws IOException {
        Path empty = Files.writeString(folder.resolve("acl.hcl"), "");

        assertThat(shell.run("agent", "-dev", "-validate", "-config=" + folder).err())
                .contains(empty + " is empty");
    }

    @Test
    void flagsWinOverFilesWhereverTheyStand() throws IOException {
        Path file = Files.writeString(folder.resolve("a.hcl"), "name = \"file\"\nregion = \"eu\"");

        assertThat(shell.run("agent", "-validate", "-dev", "-node", "flag", "-config=" + file)
                        .out())
                .containsPattern("Name += flag")
                .containsPattern("Region += eu");
    }

    @Test
    void theJournalFlagReplacesTheNodesThatFilesName() throws IOException {
        AgentFlags flags = client("server { enabled = true }\njournal { contact_points = [\"127.0.0.1:9042\"] }");
        flags.journal.add("127.0.0.1:9142");

        assertThat(flags.load().get(Keys.CONTACT_POINTS)).hasToString("[127.0.0.1:9142]");
    }

    @Test
    void aHostVolumeThatWouldStopTheStartFailsValidation() {
        assertThatThrownBy(() -> client("client {\n host_volume \"db\" { read_only = true }\n}")
                        .load())
                .hasMessage("host_volume \"db\" needs a path");
        assertThatThrownBy(() -> client("client {\n host_volume \"db\" { path = \"%s/absent\" }\n}".formatted(folder))
                        .load())
                .hasMessageEndingWith("absent, which does not exist");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -dev -log-level=loud    | -log-level: Expected one of
            -server                 | set data_dir
            -dev -config=absent.hcl | absent.hcl: no such file
            """)
    void aBadStartIsOneLine(String flags, String explanation) {
        assertThat(shell.run(("agent -validate " + flags).split(" ", -1)).err())
                .hasLineCount(1)
                .contains(explanation);
    }

    @Test
    void aPortInUseIsNamedWithItsKey() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Agent agent = new Agent(client("ports { http = %d }".formatted(taken.getLocalPort()))
                        .load())) {
            assertThatThrownBy(agent::checkPorts)
                    .hasMessage(
                            "cannot listen on 127.0.0.1:%d: address already in use (ports.http)", taken.getLocalPort());
        }
    }

    @Test
    void aBadFileAtReloadLeavesTheOldConfiguration() throws IOException {
        try (Agent agent = new Agent(client("client { meta { rack = \"a\" } }").load())) {
            agent.reload(client("client { meta { rack = \"b\" } }\nbogus = 1")::load);
            assertThat(agent.config().get(Keys.META)).containsEntry("rack", "a");

            agent.reload(client("client { meta { rack = \"c\" } }")::load);
            assertThat(agent.config().get(Keys.META)).containsEntry("rack", "c");
        }
    }

    @Test
    void aReloadTakesNewCertificatesUnlessPeersWouldRefuseThem() throws IOException {
        Path ours = issueCertificates("ours");
        Path next = issueCertificates("next");
        AgentFlags flags = client("""
                tls {
                  rpc       = true
                  ca_file   = "%1$s/nomad-agent-ca.pem"
                  cert_file = "%1$s/global-client-nomad.pem"
                  key_file  = "%1$s/global-client-nomad-key.pem"
                }
                """.formatted(ours));
        try (Agent agent = new Agent(flags.load())) {
            Credentials first = agent.config().tls().credentials();

            for (String file : List.of("global-client-nomad.pem", "global-client-nomad-key.pem")) {
                Files.copy(next.resolve(file), ours.resolve(file), REPLACE_EXISTING);
            }
            assertThat(agent.reload(flags::load)).get().asString().startsWith("tls: ");
            assertThat(agent.config().tls().credentials()).isEqualTo(first);

            Files.copy(next.resolve("nomad-agent-ca.pem"), ours.resolve("nomad-agent-ca.pem"), REPLACE_EXISTING);
            assertThat(agent.reload(flags::load)).isEmpty();
            assertThat(agent.config().tls().credentials())
                    .isNotEqualTo(first)
                    .isEqualTo(flags.load().tls().credentials());
        }
    }

    private Path issueCertificates(String authority) throws IOException {
        Path into = Files.createDirectory(folder.resolve(authority));
        shell.run("tls", "ca", "create", "-dir=" + into);
        shell.run("tls", "cert", "create", "-client", "-dir=" + into);
        return into;
    }

    @Test
    void aStormOfHangupsIsOneReloadAndAStopGoesFirst() {
        Inbox inbox = new Inbox();
        inbox.reload();
        inbox.reload();
        assertThat(List.of(inbox.next(Duration.ZERO), inbox.next(Duration.ZERO)))
                .containsExactly(Inbox.Request.RELOAD, Inbox.Request.NONE);

        inbox.reload();
        inbox.stop();
        assertThat(inbox.next(Duration.ZERO)).isEqualTo(Inbox.Request.STOP);
    }

    @Test
    void onlyATemporaryFolderIsRemovedAndLinksInItAreNotFollowed() throws IOException {
        Path kept = Files.createFile(folder.resolve("kept"));
        Path temporary;
        try (WorkFolder made = WorkFolder.claim(Optional.empty());
                WorkFolder chosen = WorkFolder.claim(Optional.of(folder))) {
            temporary = made.path();
            Files.createSymbolicLink(temporary.resolve("link"), chosen.path());
        }

        assertThat(temporary).doesNotExist();
        assertThat(kept).exists();
    }

    private AgentFlags client(String text) throws IOException {
        AgentFlags flags = new AgentFlags();
        flags.client = true;
        flags.servers.add("127.0.0.1");
        flags.dataDir = folder.toString();
        flags.files.add(Files.writeString(folder.resolve("agent.hcl"), text));
        return flags;
    }
}
