package muster.cli;

import muster.cli.api.FormatFlags;
import muster.cli.api.Json;
import muster.cli.terminal.Action;
import muster.cli.terminal.Installation;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "version",
        description = "Print Muster's version.",
        footer = {"", "Example:", "  muster version"})
final class VersionCommand implements Action {
    @Mixin
    FormatFlags format = new FormatFlags();

    @Override
    public int run(Terminal terminal) {
        if (format.wantsJson()) {
            format.report(terminal, false).json(Json.object().put("Version", Installation.version()));
        } else {
            terminal.out().println("Muster v" + Installation.version());
        }
        return 0;
    }
}
