package muster.cli.tls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.persistence.cassandra.PemFiles;
import muster.protocol.tls.Credentials;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        description =
                "Make a certificate for a server, a client or the command line: REGION-ROLE-nomad.pem and its key.",
        footer = {"", "Example:", "  muster tls cert create -server -region east -additional-dnsname muster.example.com"
        })
final class CertCreateCommand implements Action {
    @Mixin
    PairFlags files = new PairFlags();

    @Option(names = "-server", description = "For a server.")
    boolean server;

    @Option(names = "-client", description = "For a client.")
    boolean client;

    @Option(names = "-cli", description = "For callers of the API.")
    boolean cli;

    @Option(names = "-region", paramLabel = "NAME", description = "Default: global.")
    String region = "global";

    @Option(names = "-days", paramLabel = "N", description = "How long it is valid. Default: 365.")
    int days = 365;

    @Option(
            names = "-additional-dnsname",
            paramLabel = "NAME",
            description = "A name besides the role's and localhost. May be repeated.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "-additional-ipaddress",
            paramLabel = "IP",
            description = "An address besides 127.0.0.1. May be repeated.")
    List<String> addresses = new ArrayList<>();

    @Option(names = "-ca", paramLabel = "FILE", description = "The authority. Default: nomad-agent-ca.pem.")
    @Nullable
    Path authority;

    @Option(names = "-key", paramLabel = "FILE", description = "The authority's key. Default: nomad-agent-ca-key.pem.")
    @Nullable
    Path authorityKey;

    @Override
    public int run(Terminal terminal) {
        if (Stream.of(server, client, cli).filter(chosen -> chosen).count() != 1) {
            throw new CommandFailure("give exactly one of -server, -client and -cli");
        }
        String role = server ? "server" : client ? "client" : "cli";
        Issuer.Subject subject = subject(role);
        Credentials signer = signer();
        files.write(
                "%s-%s-nomad".formatted(region, role),
                Issuer.certificate(
                        signer.chain().get(0),
                        requireNonNull(signer.key()),
                        subject,
                        Instant.now(),
                        PairFlags.life(days)),
                terminal);
        return 0;
    }

    private Issuer.Subject subject(String role) {
        List<String> allNames = Stream.concat(Stream.of(role + "." + region + ".nomad", "localhost"), names.stream())
                .distinct()
                .toList();
        for (String name : allNames) {
            if (!name.matches("(\\*\\.)?[\\w-]+(\\.[\\w-]+)*")) {
                throw new CommandFailure("\"%s\" is not a DNS name".formatted(name));
            }
        }
        for (String address : addresses) {
            if (!IPAddress.isValid(address)) {
                throw new CommandFailure("\"%s\" is not an IP address".formatted(address));
            }
        }
        return new Issuer.Subject(
                allNames,
                Stream.concat(Stream.of("127.0.0.1"), addresses.stream())
                        .distinct()
                        .toList(),
                !cli);
    }

    private Credentials signer() {
        Path certificate = requireNonNullElse(authority, files.folder.resolve(CaCreateCommand.STEM + ".pem"));
        try {
            Credentials signer = PemFiles.credentials(
                    null,
                    certificate,
                    requireNonNullElse(authorityKey, files.folder.resolve(CaCreateCommand.STEM + "-key.pem")));
            if (signer.chain().get(0).getBasicConstraints() < 0) {
                throw new CommandFailure(certificate + " is not an authority's certificate");
            }
            return signer;
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(e.getMessage() + ". 'muster tls ca create' makes an authority.", e);
        }
    }
}
