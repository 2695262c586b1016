package muster.client.allocation;

import java.util.Locale;
import muster.client.task.Work;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.TaskState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the agent's log what has become of an allocation. Events go by type, since their messages may quote a task. */
final class ReportLog {
    private static final Logger LOG = LoggerFactory.getLogger(Allocations.class);

    private ReportLog() {}

    static void note(Work work, ClientReport before, ClientReport after) {
        String id = work.allocation().id();
        if (LOG.isDebugEnabled()) {
            after.tasks().forEach((task, state) -> {
                TaskState earlier = before.tasks().get(task);
                state.events().stream()
                        .filter(event -> earlier == null || !earlier.events().contains(event))
                        .forEach(event -> LOG.debug("Task {} of allocation {}: {}", task, id, event.type()));
            });
        }
        if (after.status() != before.status()) {
            LOG.info(
                    "Allocation {} of job {} is {}",
                    id,
                    work.job().id(),
                    after.status().name().toLowerCase(Locale.ROOT));
        }
    }
}
