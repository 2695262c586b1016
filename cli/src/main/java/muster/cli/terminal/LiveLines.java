package muster.cli.terminal;

import java.io.PrintStream;
import java.util.List;

/** The last lines of a terminal, which each update replaces. */
public final class LiveLines {
    /** A line that wrapped would take more rows than are erased. */
    private static final String NO_WRAP = "\033[?7l";

    private static final String WRAP = "\033[?7h";

    private final PrintStream out;
    private List<String> shown = List.of();

    public LiveLines(PrintStream out) {
        this.out = out;
    }

    public void show(List<String> lines) {
        out.print(erasure() + drawn(lines));
        shown = lines;
    }

    /** Prints a line that stays. */
    public void above(String line) {
        out.print(erasure() + line + "\n" + drawn(shown));
    }

    /** Leaves the lines as they are, so that further output goes below them. */
    public void keep() {
        shown = List.of();
    }

    private String erasure() {
        return shown.isEmpty() ? "" : "\r\033[" + shown.size() + "A\033[J";
    }

    private static String drawn(List<String> lines) {
        return lines.isEmpty() ? "" : NO_WRAP + String.join("\n", lines) + WRAP + "\n";
    }
}
