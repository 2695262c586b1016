package muster.cli.variable;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "purge",
        description = "Delete a variable.",
        footer = {"", "Example:", "  muster var purge -check-index 812 app/db"})
final class VarPurgeCommand extends ApiCommand {
    @Parameters(paramLabel = "PATH", description = "The variable's path.")
    String path = "";

    @Option(names = "-check-index", paramLabel = "N", description = "Only if its modify index is still N.")
    @Nullable
    Long checkIndex;

    @Override
    protected int run(Api api, Terminal terminal) {
        VariableInfo.checked(path, () -> api.delete(VariableInfo.route(path).with("cas", checkIndex)));
        terminal.out().printf("Purged variable \"%s\"%n", path);
        return 0;
    }
}
