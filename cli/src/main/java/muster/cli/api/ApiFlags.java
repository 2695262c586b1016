package muster.cli.api;

import java.net.URI;
import java.util.Optional;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of every command that talks to an agent. Each overrides its environment variable. */
public final class ApiFlags {
    private static final String DEFAULT_ADDRESS = "http://127.0.0.1:4646";

    @Option(
            names = "-address",
            paramLabel = "URL",
            description = "The agent. Default: NOMAD_ADDR, or " + DEFAULT_ADDRESS + ".")
    @Nullable
    String address;

    @Option(names = "-namespace", paramLabel = "NAME", description = "Default: NOMAD_NAMESPACE. Lists take * for all.")
    @Nullable
    String namespace;

    @Option(names = "-region", paramLabel = "NAME", description = "Default: NOMAD_REGION, or the agent's own.")
    @Nullable
    String region;

    @Option(names = "-token", paramLabel = "SECRET", description = "An ACL token. Default: NOMAD_TOKEN.")
    @Nullable
    String token;

    @Mixin
    TlsFlags tls = new TlsFlags();

    public Api connect(Terminal terminal) {
        String given = chosen(address, terminal, "NOMAD_ADDR").orElse("127.0.0.1:4646");
        String base = base(!given.contains("://") && tls.namesFiles(terminal) ? "https://" + given : given);
        return new Api(
                        base,
                        chosen(token, terminal, "NOMAD_TOKEN")
                                .map(ApiFlags::checkedToken)
                                .orElse(""),
                        base.startsWith("https:") ? tls.load(terminal) : null,
                        "-address or NOMAD_ADDR")
                .with(
                        "namespace",
                        chosen(namespace, terminal, "NOMAD_NAMESPACE").orElse(""))
                .with("region", chosen(region, terminal, "NOMAD_REGION").orElse(""));
    }

    static Optional<String> chosen(@Nullable String flag, Terminal terminal, String variable) {
        return Optional.ofNullable(flag).or(() -> terminal.variable(variable)).map(String::strip);
    }

    public static String checkedToken(String token) {
        if (!token.matches("\\p{Graph}*")) {
            throw new CommandFailure("the token holds a space or a character outside ASCII");
        }
        return token;
    }

    /** The URL that an address stands for. */
    public static String base(String address) {
        String url = (address.contains("://") ? address : "http://" + address).replaceAll("/+$", "");
        try {
            URI uri = URI.create(url);
            if (url.matches("https?://[^?#]+") && uri.getHost() != null && uri.getPort() <= 65_535) {
                return url;
            }
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("the address is not a URL: " + e.getMessage(), e);
        }
        throw new CommandFailure("the address \"%s\" is not a URL such as %s".formatted(address, DEFAULT_ADDRESS));
    }
}
