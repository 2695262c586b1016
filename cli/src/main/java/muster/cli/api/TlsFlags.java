package muster.cli.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.persistence.IoFailures;
import muster.persistence.cassandra.PemFiles;
import muster.protocol.tls.AnyCertificate;
import muster.protocol.tls.Credentials;
import muster.protocol.tls.PeerName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command checks an agent's certificate, and which it shows. Each flag overrides its environment variable. */
public final class TlsFlags {
    @Option(
            names = {"-ca-cert", "-ca-file"},
            paramLabel = "FILE",
            description = "The authority to trust. Default: NOMAD_CACERT.")
    @Nullable
    String authority;

    @Option(names = "-ca-path", paramLabel = "DIR", description = "A folder of authorities. Default: NOMAD_CAPATH.")
    @Nullable
    String authorities;

    @Option(names = "-client-cert", paramLabel = "FILE", description = "Default: NOMAD_CLIENT_CERT.")
    @Nullable
    String certificate;

    @Option(names = "-client-key", paramLabel = "FILE", description = "Default: NOMAD_CLIENT_KEY.")
    @Nullable
    String key;

    @Option(
            names = "-tls-server-name",
            paramLabel = "NAME",
            description = "The name to expect in place of the address's. Default: NOMAD_TLS_SERVER_NAME.")
    @Nullable
    String serverName;

    @Option(names = "-tls-skip-verify", description = "Accept any certificate. Default: NOMAD_SKIP_VERIFY.")
    boolean skipVerify;

    /** Whether any certificate is named, so that an address with no scheme is meant to be HTTPS. */
    boolean namesFiles(Terminal terminal) {
        return ApiFlags.chosen(authority, terminal, "NOMAD_CACERT")
                .or(() -> ApiFlags.chosen(authorities, terminal, "NOMAD_CAPATH"))
                .or(() -> ApiFlags.chosen(certificate, terminal, "NOMAD_CLIENT_CERT"))
                .isPresent();
    }

    /** Reads the files. */
    public Https load(Terminal terminal) {
        Optional<Path> own =
                ApiFlags.chosen(certificate, terminal, "NOMAD_CLIENT_CERT").map(Path::of);
        Optional<Path> ownKey =
                ApiFlags.chosen(key, terminal, "NOMAD_CLIENT_KEY").map(Path::of);
        if (own.isPresent() != ownKey.isPresent()) {
            throw new CommandFailure("-client-cert (NOMAD_CLIENT_CERT) and -client-key (NOMAD_CLIENT_KEY) go together");
        }
        try {
            Credentials shown = PemFiles.credentials(null, own.orElse(null), ownKey.orElse(null));
            Credentials credentials = new Credentials(trusted(terminal), shown.chain(), shown.key());
            if (skipVerify
                    || terminal.variable("NOMAD_SKIP_VERIFY")
                            .filter(text -> text.matches("(?i)1|t|true"))
                            .isPresent()) {
                return new Https(credentials.context(new AnyCertificate()).getSocketFactory(), false);
            }
            Optional<PeerName> name = ApiFlags.chosen(serverName, terminal, "NOMAD_TLS_SERVER_NAME")
                    .map(PeerName::exactly);
            return new Https(credentials.context(name.orElse(PeerName.ANY)).getSocketFactory(), name.isEmpty());
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
    }

    private List<X509Certificate> trusted(Terminal terminal) {
        return ApiFlags.chosen(authority, terminal, "NOMAD_CACERT")
                .map(file -> List.of(Path.of(file)))
                .or(() -> ApiFlags.chosen(authorities, terminal, "NOMAD_CAPATH").map(TlsFlags::filesIn))
                .orElse(List.of())
                .stream()
                .flatMap(file -> PemFiles.read(file).certificates().stream())
                .toList();
    }

    private static List<Path> filesIn(String folder) {
        try (Stream<Path> entries = Files.list(Path.of(folder))) {
            List<Path> files = entries.filter(Files::isRegularFile).sorted().toList();
            if (files.isEmpty()) {
                throw new CommandFailure(folder + " holds no certificate");
            }
            return files;
        } catch (IOException e) {
            throw new CommandFailure("cannot read %s: %s".formatted(folder, IoFailures.reason(e)), e);
        }
    }
}
