package muster.persistence.embedded;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.Optional;
import muster.protocol.tls.Credentials;
import org.jspecify.annotations.Nullable;

/**
 * What keeps strangers out of a journal node.
 *
 * @param password what servers must give, or null for nothing
 * @param tls secures both ports, and is demanded of the ring's other nodes
 */
public record JournalGuard(
        @Nullable String password, @Nullable Credentials tls) {
    public static final JournalGuard NONE = new JournalGuard(null, null);

    /** The store is guarded by its file's permissions. Cassandra insists on a password all the same. */
    private static final String STORE_PASSWORD = "muster";

    /** What a stranger on the network could do to this node, if anything. */
    public Optional<String> gap(JournalNode node) {
        if (node.address().isLoopbackAddress()) {
            return Optional.empty();
        }
        String harm = "whoever can reach %s can read and change every job";
        if (password == null) {
            return Optional.of("with no -password-file, " + harm.formatted(node.hostAndPort()));
        }
        return node.ring().size() > 1 && tls == null
                ? Optional.of("with no -ca-file, -cert-file and -key-file, "
                        + harm.formatted(JournalNode.hostAndPort(node.address(), node.storagePort())))
                : Optional.empty();
    }

    /** Writes the secrets into the node's folder, and returns the lines of Cassandra's configuration that use them. */
    String install(JournalNode node) throws IOException {
        String yaml = "";
        if (password != null) {
            writePrivately(passwordFile(node), password.getBytes(StandardCharsets.UTF_8));
            yaml += "authenticator: muster.cassandra.SharedPassword\n";
        }
        if (tls != null) {
            writePrivately(node.dataDir().resolve("keystore.jks"), store(tls, true));
            writePrivately(node.dataDir().resolve("truststore.jks"), store(tls, false));
            String stores =
                    "keystore: keystore.jks, keystore_password: %s, truststore: truststore.jks, truststore_password: %<s"
                            .formatted(STORE_PASSWORD);
            yaml +=
                    "server_encryption_options: {internode_encryption: all, optional: false, require_client_auth: true, "
                            + stores + "}\n";
            yaml += "client_encryption_options: {enabled: true, optional: false, " + stores + "}\n";
        }
        return yaml;
    }

    static Path passwordFile(JournalNode node) {
        return node.dataDir().resolve("password");
    }

    private static byte[] store(Credentials credentials, boolean own) throws IOException {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            if (own) {
                store.setKeyEntry(
                        "own",
                        credentials.key(),
                        STORE_PASSWORD.toCharArray(),
                        credentials.chain().toArray(X509Certificate[]::new));
            } else {
                for (X509Certificate authority : credentials.authorities()) {
                    store.setCertificateEntry("authority-" + store.size(), authority);
                }
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            store.store(bytes, STORE_PASSWORD.toCharArray());
            return bytes.toByteArray();
        } catch (GeneralSecurityException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    private static void writePrivately(Path file, byte[] content) throws IOException {
        Files.deleteIfExists(file);
        Files.write(
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                content);
    }

    /** Keeps the password out of messages. */
    @Override
    public String toString() {
        return "JournalGuard";
    }
}
