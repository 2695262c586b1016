package muster.cli.alloc;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.deployment.FollowFlags;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "stop",
        description = "Stop an allocation, and follow the placing of its replacement.",
        footer = {"", "Example:", "  muster alloc stop 5b01"})
final class AllocStopCommand extends ApiCommand {
    @Parameters(paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Option(names = "-no-shutdown-delay", description = "Skip shutdown_delay, at the risk of dropped connections.")
    boolean hurry;

    @Mixin
    FollowFlags following = new FollowFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        Lookup.Found found = Lookup.byUuid(api, "allocation", prefix);
        Reply reply = found.api().put(found.route().then("stop").with("no_shutdown_delay", hurry), Json.object());
        return following.follow(found.api(), reply, terminal);
    }
}
