package muster.protocol.acl;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named set of rules.
 *
 * @param text the rules as they were written
 * @param attachment the workloads that have it without a token, if any do
 */
public record Policy(
        String name,
        String description,
        String text,
        List<Grant> grants,
        @Nullable Attachment attachment) {
    /** The policy of requests without a token. */
    public static final String ANONYMOUS = "anonymous";

    /** An empty job, group or task stands for all. */
    public record Attachment(String namespace, String job, String group, String task) {
        boolean covers(Workload workload) {
            return namespace.equals(workload.job().namespace())
                    && (job.isEmpty() || job.equals(workload.job().id()))
                    && (group.isEmpty() || group.equals(workload.group()))
                    && (task.isEmpty() || task.equals(workload.task()));
        }
    }
}
