package muster.protocol.rpc;

import java.util.List;
import muster.protocol.schema.Sensitive;

/** Says that the bearer of a secret, which may be empty, is about to run a command in a task of the calling node. */
public record RecordExec(
        String allocationId,
        String task,
        List<String> command,
        @Sensitive String secret) {
    /** If it is not {@code permitted}, nothing was recorded and the command must not run. */
    public record Answer(boolean permitted) {}
}
