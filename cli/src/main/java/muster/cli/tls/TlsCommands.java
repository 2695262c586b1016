package muster.cli.tls;

import picocli.CommandLine.Command;

@Command(
        name = "tls",
        description = "Make the certificates for mutual TLS.",
        subcommands = {TlsCommands.Authority.class, TlsCommands.Certificate.class})
public final class TlsCommands {
    @Command(name = "ca", description = "The certificate authority.", subcommands = CaCreateCommand.class)
    static final class Authority {}

    @Command(name = "cert", description = "Agents' and callers' certificates.", subcommands = CertCreateCommand.class)
    static final class Certificate {}
}
