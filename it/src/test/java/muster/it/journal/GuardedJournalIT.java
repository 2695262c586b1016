package muster.it.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Ports;
import muster.it.support.Program;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A journal that demands a password, over TLS. */
class GuardedJournalIT {
    private final Path root = Installed.scratch("guarded");
    private final int port = Ports.free(2);
    private final Program journal = new Program(
            root.resolve("journal.log"),
            "journal",
            "-data-dir=" + root.resolve("journal"),
            "-port=" + port,
            "-password-file=" + root.resolve("password"),
            "-ca-file=" + root.resolve("nomad-agent-ca.pem"),
            "-cert-file=" + root.resolve("global-server-nomad.pem"),
            "-key-file=" + root.resolve("global-server-nomad-key.pem"));

    @AfterEach
    void stop() {
        journal.close();
    }

    private Agent server(String name, String password) {
        return Agent.server(root, name, Ports.free(4), List.of("127.0.0.1:" + port), """
                journal {
                  keyspace = "own_choice"
                  username = "muster"
                  password = "%s"
                  tls { ca_file = "%s" }
                }
                """.formatted(
                        password, root.resolve("nomad-agent-ca.pem")));
    }

    @Test
    void aServerGetsInWithTheRightPasswordAndSaysWhyNotWithAWrongOne() throws IOException {
        Program.run(0, "tls", "ca", "create", "-dir=" + root);
        Program.run(0, "tls", "cert", "create", "-server", "-dir=" + root);
        Files.writeString(root.resolve("password"), "open sesame\r\n");
        journal.start();

        try (Agent admitted = server("admitted", "open sesame").start()) {
            admitted.awaitWrites();
        }
        try (Agent refused = server("refused", "not-the-password").start()) {
            refused.program().awaitOutput("the password is incorrect", 1);
            assertThat(refused.program().output()).doesNotContain("not-the-password");
        }
    }
}
