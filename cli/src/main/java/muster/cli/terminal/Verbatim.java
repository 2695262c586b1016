package muster.cli.terminal;

import java.util.List;

/** A command whose last words belong to another program, and must reach it as they were typed. */
public interface Verbatim {
    /** Called before it runs, with the whole command line before any flag in it was respelled. */
    void typed(List<String> words);
}
