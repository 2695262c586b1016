package muster.cli.api;

import java.util.function.Consumer;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that shows something, for people or for programs. */
public abstract class ReadCommand extends ApiCommand {
    @Mixin
    FormatFlags format = new FormatFlags();

    @Option(names = "-verbose", description = "Show whole ids and more detail.")
    boolean verbose;

    private int exitCode;

    protected abstract void show(Api api, Report report);

    @Override
    protected int run(Api api, Terminal terminal) {
        show(api, format.report(terminal, verbose));
        return exitCode;
    }

    /** For a read that follows something, whose outcome is then the command's. */
    protected final void exitWith(int code) {
        exitCode = code;
    }

    protected final boolean wantsJson() {
        return format.wantsJson();
    }

    protected final void present(Reply reply, Report report, Consumer<Reply> forPeople) {
        format.present(reply, report, forPeople);
    }
}
