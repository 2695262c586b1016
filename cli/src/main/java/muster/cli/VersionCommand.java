package muster.cli;

import muster.cli.terminal.Action;
import muster.cli.terminal.Installation;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;

@Command(
        name = "version",
        description = "Print Muster's version.",
        footer = {"", "Example:", "  muster version"})
final class VersionCommand implements Action {
    @Override
    public int run(Terminal terminal) {
        terminal.out().println("Muster v" + Installation.version());
        return 0;
    }
}
