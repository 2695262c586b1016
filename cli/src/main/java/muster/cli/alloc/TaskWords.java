package muster.cli.alloc;

import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The words that name an allocation, and perhaps one of its tasks. */
final class TaskWords {
    @Parameters(index = "0", paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TASK", description = "One of the group's tasks.")
    String word = "";

    @Option(names = "-task", paramLabel = "NAME", description = "The same as TASK.")
    String flag = "";

    /** Empty if none is named. */
    String task() {
        return flag.isEmpty() ? word : flag;
    }
}
