package muster.cli.watch;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Remove a named watch, and end its streams.",
        footer = {"", "Example:", "  muster watch delete hello-changes"})
final class WatchDeleteCommand extends ApiCommand {
    @Parameters(paramLabel = "NAME", description = "The watch's name.")
    String name = "";

    @Override
    protected int run(Api api, Terminal terminal) {
        Route route = Route.of("watch", name);
        if (api.find(route).isEmpty()) {
            throw new CommandFailure("there is no watch named \"%s\"".formatted(name));
        }
        api.delete(route);
        terminal.out().printf("Deleted watch \"%s\"%n", name);
        return 0;
    }
}
