package muster.cli.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "join",
        description = "Federate this agent's region with another. The servers of one region need no joining.",
        footer = {"", "Example:", "  muster server join east-1.example.com:4648"})
final class ServerJoinCommand extends ApiCommand {
    @Parameters(
            paramLabel = "ADDRESS",
            arity = "1..*",
            description = "The serf port of a server there, as host or host:port.")
    List<String> addresses = new ArrayList<>();

    @Override
    protected int run(Api api, Terminal terminal) {
        int joined = 0;
        for (String address : addresses) {
            JsonNode outcome = api.put(Route.of("agent", "join").with("address", address), Json.object())
                    .json();
            joined += outcome.path("num_joined").asInt();
            terminal.warn(outcome.path("error").asText());
        }
        if (joined == 0) {
            throw new CommandFailure("no server was joined");
        }
        terminal.out().printf("Joined %d of %d servers%n", joined, addresses.size());
        return 0;
    }
}
