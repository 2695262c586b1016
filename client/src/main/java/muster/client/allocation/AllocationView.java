package muster.client.allocation;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.client.driver.TaskHandle;
import muster.client.service.CheckResult;
import muster.client.task.Work;
import muster.protocol.agent.AllocatedService;
import muster.protocol.allocation.ClientReport;

/**
 * One allocation at one moment, for threads other than the loop.
 *
 * @param running the current run of each task that has one
 */
public record AllocationView(
        Work work,
        AllocationFolder folder,
        ClientReport report,
        SortedMap<String, TaskHandle> running,
        List<AllocatedService> services,
        List<CheckResult> checks) {

    static AllocationView of(AllocationRunner runner) {
        SortedMap<String, TaskHandle> running = new TreeMap<>();
        runner.tasks().forEach((name, task) -> task.running().ifPresent(handle -> running.put(name, handle)));
        return new AllocationView(
                runner.work(),
                runner.folder(),
                runner.report(),
                running,
                runner.services().latest(),
                runner.services().results());
    }

    public String id() {
        return work.allocation().id();
    }
}
