package muster.cli.api;

import java.util.function.Consumer;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that have a read print for a program. */
public final class FormatFlags {
    @Option(names = "-json", description = "Print the API's JSON.")
    boolean json;

    @Option(names = "-t", paramLabel = "TEMPLATE", description = "Format that JSON with a Go template.")
    @Nullable
    String template;

    public boolean wantsJson() {
        return json || template != null;
    }

    public Report report(Terminal terminal, boolean verbose) {
        if (json && template != null) {
            throw new CommandFailure("give -json or -t, not both");
        }
        return new Report(terminal, verbose, template);
    }

    /** Prints the reply itself if a program wants it, and otherwise leaves it to {@code forPeople}. */
    public void present(Reply reply, Report report, Consumer<Reply> forPeople) {
        if (wantsJson()) {
            report.json(reply.json());
        } else {
            forPeople.accept(reply);
        }
        ListFlags.pointToNextPage(reply, report.terminal());
    }
}
