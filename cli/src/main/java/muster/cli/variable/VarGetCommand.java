package muster.cli.variable;

import java.util.SortedMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.PastFlag;
import muster.cli.api.Reply;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print a variable.",
        footer = {"", "Example:", "  muster var get -item password app/db"})
final class VarGetCommand extends ApiCommand {
    @Parameters(paramLabel = "PATH", description = "The variable's path.")
    String path = "";

    @Option(names = "-item", paramLabel = "KEY", description = "Print only this item's value, exactly.")
    @Nullable
    String item;

    @Mixin
    OutputFlags output = new OutputFlags();

    @Mixin
    PastFlag past = new PastFlag();

    @Override
    protected int run(Api api, Terminal terminal) {
        Reply reply = past.applyTo(api)
                .find(VariableInfo.route(path))
                .orElseThrow(() -> new CommandFailure("there is no variable at \"%s\"".formatted(path)));
        if (item == null) {
            output.print(reply.json(), terminal);
            return 0;
        }
        SortedMap<String, String> items = reply.as(VariableInfo.class).items();
        String value = items.get(item);
        if (value == null) {
            throw new CommandFailure("\"%s\" has no item \"%s\"; it has %s".formatted(path, item, items.keySet()));
        }
        terminal.out().print(terminal.interactive() ? value + "\n" : value);
        return 0;
    }
}
