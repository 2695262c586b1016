package muster.client.driver;

import java.nio.file.Path;

/** One start of one task: an id that no other run has, and a folder in which its driver keeps what finds it again. */
public record Run(String id, Path folder) {
    /**
     * The run of this name.
     *
     * @param runs the folder that holds the runs of one allocation
     */
    public static Run in(Path runs, String allocationId, String name) {
        return new Run(allocationId + "/" + name, runs.resolve(name));
    }
}
