package muster.it.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.it.support.Agent;
import muster.it.support.Installed;
import muster.it.support.Journal;
import muster.it.support.Ports;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A Cassandra that demands a password and a client certificate, as a user's own might. */
class GuardedJournalIT {
    private static final String STORE_PASSWORD = "changeit";

    private final Path root = Installed.scratch("guarded");
    private final Path store = root.resolve("store.p12");
    private final Journal journal = Journal.alone(root);

    @AfterEach
    void stop() {
        journal.close();
    }

    /** One self-signed certificate serves as the authority, the server's and the client's. */
    private void issueCertificate() throws Exception {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-alias",
                        "journal",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=journal",
                        "-ext",
                        "san=ip:127.0.0.1,dns:localhost",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        STORE_PASSWORD)
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        writePem("cert.pem", "CERTIFICATE", keys.getCertificate("journal").getEncoded());
        writePem(
                "key.pem",
                "PRIVATE KEY",
                keys.getKey("journal", STORE_PASSWORD.toCharArray()).getEncoded());
    }

    private void writePem(String file, String label, byte[] content) throws IOException {
        Files.writeString(
                root.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(content), label));
    }

    private Agent server(String name, String password) {
        return Agent.server(root, name, Ports.free(4), List.of(journal.address()), """
                journal {
                  keyspace = "own_choice"
                  username = "cassandra"
                  password = "%s"
                  tls { ca_file = "%s", cert_file = "%2$s", key_file = "%s" }
                }
                """.formatted(
                        password, root.resolve("cert.pem"), root.resolve("key.pem")));
    }

    @Test
    void aServerGetsInWithTheRightPasswordAndSaysWhyNotWithAWrongOne() throws Exception {
        issueCertificate();
        String settings = Stream.of(
                        "authenticator.class_name=PasswordAuthenticator",
                        "client_encryption_options.enabled=true",
                        "client_encryption_options.optional=false",
                        "client_encryption_options.require_client_auth=true",
                        "client_encryption_options.keystore=" + store,
                        "client_encryption_options.keystore_password=" + STORE_PASSWORD,
                        "client_encryption_options.truststore=" + store,
                        "client_encryption_options.truststore_password=" + STORE_PASSWORD)
                .map(setting -> "'-Dcassandra.settings." + setting + "'")
                .collect(Collectors.joining(" "));
        journal.program()
                .with(
                        "JAVA_TOOL_OPTIONS",
                        "-Dcassandra.config.allow_system_properties=true -Dcassandra.superuser_setup_delay_ms=0 "
                                + settings)
                .start();

        try (Agent admitted = server("admitted", "cassandra").start()) {
            admitted.awaitWrites();
        }
        try (Agent refused = server("refused", "not-the-password").start()) {
            refused.program().awaitOutput("password are incorrect", 1);
            assertThat(refused.program().output()).doesNotContain("not-the-password");
        }
    }
}
