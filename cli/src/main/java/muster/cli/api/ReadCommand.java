package muster.cli.api;

import java.util.function.Consumer;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Option;

/** A command that shows something, for people or as JSON. */
public abstract class ReadCommand extends ApiCommand {
    @Option(names = "-json", description = "Print the API's JSON.")
    boolean json;

    @Option(names = "-verbose", description = "Show whole ids and more detail.")
    boolean verbose;

    protected abstract void show(Api api, Report report);

    @Override
    protected final int run(Api api, Terminal terminal) {
        show(api, new Report(terminal.out(), verbose));
        return 0;
    }

    protected final boolean wantsJson() {
        return json;
    }

    /** Prints the reply itself under {@code -json}, and otherwise leaves it to {@code forPeople}. */
    protected final void present(Reply reply, Report report, Consumer<Reply> forPeople) {
        if (json) {
            report.json(reply.json());
        } else {
            forPeople.accept(reply);
        }
    }
}
