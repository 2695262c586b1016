package muster.cli.acl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bootstrap",
        description = "Make the first management token.",
        footer = {"", "Example:", "  muster acl bootstrap"})
final class BootstrapCommand extends ApiCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description = "Holds the secret to use, a UUID; - is standard input. Default: a random one.")
    @Nullable
    String file;

    @Option(names = "-json", description = "Print the API's JSON.")
    boolean json;

    @Override
    protected int run(Api api, Terminal terminal) {
        ObjectNode body = Json.object();
        if (file != null) {
            String secret = InputFiles.source(file, terminal).text().strip();
            if (secret.isEmpty()) {
                throw new CommandFailure("the secret is empty: give a UUID, or no file for a random one");
            }
            body.put("BootstrapSecret", secret);
        }
        Reply token = api.put(Route.of("acl", "bootstrap"), body);
        terminal.out()
                .println(
                        json
                                ? Json.pretty(token.json())
                                : token.as(TokenInfo.class).describe());
        return 0;
    }
}
