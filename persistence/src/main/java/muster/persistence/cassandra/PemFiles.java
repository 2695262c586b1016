package muster.persistence.cassandra;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import muster.persistence.IoFailures;
import muster.protocol.tls.Credentials;
import muster.protocol.tls.PeerName;
import muster.protocol.tls.Pem;
import org.jspecify.annotations.Nullable;

/** Reads PEM files. A failure is an {@link IllegalArgumentException} that names the file and the cause. */
public final class PemFiles {
    /** Several times a bundle of all public authorities. */
    private static final int MOST_BYTES = 4 << 20;

    private PemFiles() {}

    public static Credentials credentials(@Nullable Path authorities, @Nullable Path certificate, @Nullable Path key) {
        return Credentials.read(
                authorities == null ? null : read(authorities),
                certificate == null ? null : read(certificate),
                key == null ? null : read(key));
    }

    public static Pem read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new IllegalArgumentException("%s is larger than %d MiB".formatted(file, MOST_BYTES >> 20));
            }
            return new Pem(file.toString(), new String(bytes, StandardCharsets.ISO_8859_1));
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
    }

    static SSLContext context(JournalSettings.Tls tls) {
        return credentials(tls.caFile(), tls.certFile(), tls.keyFile()).context(PeerName.ANY);
    }
}
