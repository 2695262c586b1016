package muster.cli;

import picocli.CommandLine.Command;
import muster.cli.terminal.Action;
import muster.cli.terminal.Installation;
import muster.cli.terminal.Terminal;

@Command(name = "version", description = "Print Muster's version.")
final class VersionCommand implements Action {
    @Override
    public int run(Terminal terminal) {
        terminal.out().println("Muster v" + Installation.version());
        return 0;
    }
}
