package muster.cli.api;

import java.util.List;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that narrow a list. */
public final class ListFlags {
    @Option(
            names = "-filter",
            paramLabel = "EXPRESSION",
            description = "List only what matches, as in 'Status == running'.")
    String filter = "";

    @Option(names = "-per-page", paramLabel = "N", description = "List at most N, and say how to get the next ones.")
    @Nullable
    Integer perPage;

    @Option(names = "-page-token", paramLabel = "TOKEN", description = "Go on where an earlier page ended.")
    String pageToken = "";

    public Route narrow(Route list) {
        return list.with("filter", filter).with("per_page", perPage).with("next_token", pageToken);
    }

    public static void pointToNextPage(Reply page, Terminal terminal) {
        if (!page.nextToken().isEmpty()) {
            terminal.err().println("There is more: add " + Words.forShell(List.of("-page-token", page.nextToken())));
        }
    }

    /** For a command that lists only when it is given no id. */
    public void refuseForOne() {
        if (!filter.isEmpty() || perPage != null || !pageToken.isEmpty()) {
            throw new CommandFailure("-filter, -per-page and -page-token are for the list: leave out the id");
        }
    }
}
