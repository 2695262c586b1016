package muster.cli.tls;

import java.time.Instant;
import muster.cli.terminal.Action;
import muster.cli.terminal.Terminal;
import muster.protocol.entity.Ids;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        description = "Make a certificate authority: nomad-agent-ca.pem and its key. Keep the key off the agents.",
        footer = {"", "Example:", "  muster tls ca create"})
final class CaCreateCommand implements Action {
    static final String STEM = "nomad-agent-ca";

    @Mixin
    PairFlags files = new PairFlags();

    @Option(names = "-days", paramLabel = "N", description = "How long it is valid. Default: 1825.")
    int days = 1825;

    @Option(names = "-common-name", paramLabel = "NAME", description = "Default: one that no other authority has.")
    String commonName = "";

    @Override
    public int run(Terminal terminal) {
        String name = commonName.isBlank() ? "Muster agent CA " + Ids.random() : commonName;
        files.write(STEM, Issuer.authority(name, Instant.now(), PairFlags.life(days)), terminal);
        return 0;
    }
}
