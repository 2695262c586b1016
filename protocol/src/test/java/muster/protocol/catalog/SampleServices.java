package muster.protocol.catalog;

import java.time.Duration;
import java.util.List;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.AllocatedService;
import muster.protocol.agent.CheckStatus;
import muster.protocol.agent.Inventory;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.allocation.Health;
import muster.protocol.control.MemoryCluster;
import muster.protocol.entity.Ids;
import muster.protocol.kv.Session;
import org.pcollections.TreePMap;

/** Services, checks, agents and sessions for tests. */
public final class SampleServices {
    private SampleServices() {}

    public static LocalService service(String id, String name, String... tags) {
        return new LocalService(
                id,
                name,
                List.of(tags),
                "",
                8080,
                TreePMap.empty(),
                TreePMap.empty(),
                LocalService.Weights.DEFAULT,
                false);
    }

    public static LocalCheck check(String id, String serviceId, CheckStatus status) {
        return new LocalCheck(id, id, serviceId, "ttl", "", status, "");
    }

    /** The agent of the client that {@link SampleNodes#node(String)} describes. */
    public static AgentNode agent(String name) {
        return new AgentNode(
                Ids.derivedFrom(name), name, "127.0.0.1", "dc1", TreePMap.empty(), false, Ids.derivedFrom(name));
    }

    public static CatalogCommand sync(String agent, List<LocalService> services, LocalCheck... checks) {
        return new CatalogCommand.Sync(new Inventory(agent(agent), services, List.of(checks)));
    }

    public static CatalogCommand server(String name) {
        return new CatalogCommand.NoteServer(name, "127.0.0.1", new Membership.Server(4647, 4648, "0.1.0", true));
    }

    public static Session session(String id, String node, Duration ttl, String... checks) {
        return new Session(
                id,
                "",
                node,
                List.of(checks),
                List.of(),
                ttl,
                ttl.toSeconds() + "s",
                Duration.ofSeconds(15),
                Session.Behavior.RELEASE);
    }

    /** A job's service with one check, whose canaries have the tag "canary". */
    public static AllocatedService allocated(String provider, Allocation allocation, String name, CheckStatus status) {
        String id = CatalogNode.JOB_PREFIX + "task-" + allocation.id() + "-" + name;
        return new AllocatedService(
                provider,
                service(id, name, "live"),
                List.of("canary"),
                TreePMap.empty(),
                List.of(check(id + "-check", id, status)));
    }

    /** Reports that the allocation runs with these services. */
    public static void report(MemoryCluster cluster, Allocation allocation, AllocatedService... services) {
        long revision = cluster.view().allocation(allocation.id()).report().revision() + 1;
        Health health = new Health(allocation.assignment().deploymentId(), true, cluster.now());
        ClientReport report =
                new ClientReport(revision, ClientStatus.RUNNING, "", TreePMap.empty(), health, List.of(services));
        cluster.must(new AllocationCommand.Report(allocation.nodeId(), TreePMap.singleton(allocation.id(), report)));
    }

    public static void stop(MemoryCluster cluster, Allocation allocation) {
        cluster.must(new AllocationCommand.ApplyPlan(
                allocation.nodeId(),
                List.of(new AllocationEvent.AllocationStopped(allocation.id(), "not needed", null))));
    }
}
