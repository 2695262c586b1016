package muster.protocol.catalog;

import static muster.protocol.agent.CheckStatus.CRITICAL;
import static muster.protocol.agent.CheckStatus.PASSING;
import static muster.protocol.catalog.SampleServices.allocated;
import static muster.protocol.catalog.SampleServices.check;
import static muster.protocol.catalog.SampleServices.report;
import static muster.protocol.catalog.SampleServices.service;
import static muster.protocol.catalog.SampleServices.sync;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationCommand;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.allocation.Assignment;
import muster.protocol.control.MemoryCluster;
import muster.protocol.deployment.DeploymentCommand;
import muster.protocol.deployment.GroupRollout;
import muster.protocol.entity.Outcome;
import muster.protocol.entity.Refusal;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.kv.KvCommand;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.NodeStatus;
import muster.protocol.node.SampleNodes;
import muster.protocol.row.Table;
import muster.protocol.spec.SampleJobs;
import muster.protocol.view.CatalogTables;
import muster.protocol.view.ClusterState;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class CatalogTest {
    private static final JobId SHOP = new JobId("default", "shop");
    private static final List<LocalService> WEB = List.of(service("web-1", "web", "blue"));

    private final MemoryCluster cluster = new MemoryCluster();
    private final String nodeId = cluster.register(SampleNodes.node("Worker"));

    @Test
    void syncStoresOnlyTheDifference() {
        cluster.must(sync("Worker", WEB, check("alive", "web-1", PASSING)));
        assertThat(cluster.run(sync("Worker", WEB, check("alive", "web-1", PASSING))))
                .isInstanceOf(Outcome.Unchanged.class);

        long before = cluster.view().index();
        cluster.must(sync("Worker", List.of(service("db-1", "db"))));
        assertThat(cluster.entries().stream()
                        .skip(before)
                        .map(entry -> entry.event().type()))
                .containsExactly("ServiceDeregistered", "CheckDeregistered", "ServiceRegistered");
        assertThat(catalog().byService()).containsOnlyKeys("db");
    }

    @Test
    void outputIsStoredWithAChangeOfStatusAndNotByItself() {
        LocalCheck disk = check("disk", "", PASSING);
        cluster.must(sync("Worker", WEB, disk.with(PASSING, "10% full")));
        assertThat(cluster.run(sync("Worker", WEB, disk.with(PASSING, "11% full"))))
                .isInstanceOf(Outcome.Unchanged.class);

        cluster.must(sync("Worker", WEB, disk.with(CRITICAL, "99% full")));
        assertThat(catalog().node("worker").checks().get("disk").output()).isEqualTo("99% full");
        assertThat(instance("web").status())
                .as("a node's check counts for its services")
                .isEqualTo(CRITICAL);
    }

    @Test
    void tagsSetInTheCatalogSurviveASyncOnlyIfTheServiceAllowsIt() {
        LocalService open = new LocalService(
                "db",
                "db",
                List.of("replica"),
                "",
                1,
                TreePMap.empty(),
                TreePMap.empty(),
                LocalService.Weights.DEFAULT,
                true);
        List<LocalService> local = List.of(open, WEB.get(0));
        cluster.must(sync("Worker", local));
        NodeIdentity identity = catalog().node("worker").identity();
        cluster.must(new CatalogCommand.Register(identity, true, service("db", "db", "primary"), List.of()));
        cluster.must(new CatalogCommand.Register(identity, true, service("web-1", "web", "green"), List.of()));

        cluster.must(sync("Worker", local));
        assertThat(instance("db").service().tags()).containsExactly("primary");
        assertThat(instance("web").service().tags()).containsExactly("blue");
    }

    @Test
    void aClientsLivenessFollowsItsNode() {
        cluster.must(sync("Worker", WEB));
        assertThat(instance("WEB").status()).isEqualTo(PASSING);

        long down = declareDown();
        assertThat(instance("web").status()).isEqualTo(CRITICAL);
        assertThat(cluster.view().indexOf(Table.SERVICE_HEALTH.row("web"))).isEqualTo(down);
        assertThat(cluster.view().indexOf(Table.SERVICE_INSTANCES.row("web"))).isLessThan(down);

        cluster.register(SampleNodes.node("Worker"));
        assertThat(instance("web").status()).isEqualTo(PASSING);
    }

    @Test
    void aNameIsTakenOnlyWhileItsHolderIsAlive() {
        cluster.must(sync("Worker", WEB));
        AgentNode rival = SampleServices.agent("WORKER");
        assertThat(catalog().isNameTaken(SampleServices.agent("Worker"))).isFalse();
        assertThat(catalog().isNameTaken(rival)).isTrue();

        declareDown();
        assertThat(catalog().isNameTaken(rival)).isFalse();
    }

    @Test
    void serversProvideTheConsulService() {
        cluster.must(SampleServices.server("server-1"));
        assertThat(instance("consul").service().port()).isEqualTo(4647);
        assertThat(instance("consul").checks()).extracting(LocalCheck::id).containsExactly("serfHealth");

        cluster.must(new CatalogCommand.Deregister("server-1", "", ""));
        assertThat(catalog()).isEqualTo(ClusterState.EMPTY.catalog());
    }

    @Test
    void aJobsServicesAreListedExactlyWhileTheAllocationIsLive() {
        Allocation allocation = placeShop();
        report(
                cluster,
                allocation,
                allocated("consul", allocation, "shop", CRITICAL),
                allocated("nomad", allocation, "admin", PASSING));
        long created = cluster.view()
                .stamp(instance("shop").node().rowOf(instance("shop").service()))
                .createIndex();
        assertThat(instance("shop").status()).isEqualTo(CRITICAL);
        assertThat(catalog().byService()).containsOnlyKeys("shop");
        assertThat(catalog().nomadServices().values())
                .extracting(listed -> listed.service().name())
                .containsExactly("admin");

        report(
                cluster,
                allocation,
                allocated("consul", allocation, "shop", PASSING),
                allocated("nomad", allocation, "admin", CRITICAL));
        assertThat(instance("shop").status()).isEqualTo(PASSING);
        assertThat(cluster.view().indexOf(Table.CATALOG_SERVICE.all())).isEqualTo(created);
        assertThat(cluster.view().indexOf(Table.NOMAD_SERVICE.all())).isEqualTo(created);

        SampleServices.stop(cluster, allocation);
        assertThat(catalog()).isEqualTo(ClusterState.EMPTY.catalog());
    }

    @Test
    void neitherAnAgentNorTheApiCanRemoveAJobsService() {
        Allocation allocation = placeShop();
        report(cluster, allocation, allocated("consul", allocation, "shop", PASSING));

        cluster.must(sync("Worker", List.of()));
        assertThat(cluster.run(new CatalogCommand.Deregister(
                        "Worker", instance("shop").service().id(), "")))
                .isInstanceOf(Refusal.class);
        assertThat(cluster.run(sync("Worker", List.of(instance("shop").service()))))
                .isInstanceOf(Refusal.class);
        cluster.must(new CatalogCommand.Deregister("Worker", "", ""));
        assertThat(instance("shop").status()).isEqualTo(PASSING);
    }

    @Test
    void aCanaryTradesItsTagsWhenItIsPromoted() {
        cluster.register(SampleJobs.service("shop", 1));
        JobVersion version = cluster.view().currentVersion(SHOP);
        cluster.must(new DeploymentCommand.Start(
                version.ref(),
                "rollout",
                TreePMap.singleton(SampleJobs.GROUP, new GroupRollout(1, 1, false, false, false, Duration.ZERO)),
                50));
        Allocation plain = SampleNodes.allocation(cluster.newId(), version, nodeId, 0);
        Allocation canary = new Allocation(
                plain.id(),
                nodeId,
                plain.group(),
                0,
                new Assignment(version.ref(), "evaluation", "rollout", true),
                plain.placement(),
                plain.desire(),
                plain.report());
        cluster.must(new AllocationCommand.ApplyPlan(nodeId, List.of(new AllocationEvent.AllocationPlaced(canary))));
        report(cluster, canary, allocated("consul", canary, "shop", PASSING));
        assertThat(instance("shop").service().tags()).containsExactly("canary");

        cluster.must(new DeploymentCommand.Promote(SHOP, "rollout", List.of(SampleJobs.GROUP), cluster.newId()));
        assertThat(instance("shop").service().tags()).containsExactly("live");
    }

    @Test
    void aCheckThatFailsOnlyForAMomentStillDoomsItsSessions() {
        cluster.must(sync("Worker", WEB, check("disk", "", PASSING)));
        cluster.must(new KvCommand.CreateSession(SampleServices.session("tied", "Worker", Duration.ZERO, "disk")));
        cluster.must(
                new KvCommand.CreateSession(SampleServices.session("default", "Worker", Duration.ZERO, "serfHealth")));
        cluster.must(new KvCommand.CreateSession(SampleServices.session("free", "Worker", Duration.ZERO)));

        cluster.must(sync("Worker", WEB, check("disk", "", CRITICAL)));
        cluster.must(sync("Worker", WEB, check("disk", "", PASSING)));
        assertThat(cluster.view().kv().doomed()).containsOnlyKeys("tied");
        declareDown();
        assertThat(cluster.view().kv().doomed()).containsOnlyKeys("tied", "default");
        cluster.must(new CatalogCommand.Deregister("Worker", "", ""));
        assertThat(cluster.view().kv().doomed()).containsOnlyKeys("tied", "default", "free");
    }

    private Allocation placeShop() {
        cluster.register(SampleJobs.service("shop", 1));
        return cluster.place(SHOP, nodeId, 0);
    }

    private long declareDown() {
        return cluster.must(new NodeCommand.DeclareSilent(nodeId, NodeStatus.DOWN, Duration.ofSeconds(30)));
    }

    private CatalogTables catalog() {
        return cluster.view().catalog();
    }

    private Instance instance(String service) {
        return catalog().instancesOf(service).findFirst().orElseThrow();
    }

    @Test
    void aSyncTooLargeForOneWriteIsStoredInSeveralAndNoServiceAheadOfItsChecks() {
        CatalogCommand.Sync sync = (CatalogCommand.Sync) sync(
                "Worker",
                IntStream.range(0, 100)
                        .mapToObj(n -> service("web-" + n, "web"))
                        .toList(),
                IntStream.range(0, 300)
                        .mapToObj(n ->
                                check("page-" + n, "web-" + n % 100, CRITICAL).with(CRITICAL, "x".repeat(4096)))
                        .toArray(LocalCheck[]::new));

        for (int round = 0; round < 3; round++) {
            assertThat(sync.isCompleteIn(catalog().entities().get("worker"))).isFalse();
            cluster.must(sync);
            CatalogNode stored = catalog().entities().get("worker");
            assertThat(stored.checks()).hasSize(3 * stored.services().size());
        }

        assertThat(sync.isCompleteIn(catalog().entities().get("worker"))).isTrue();
        assertThat(catalog().entities().get("worker").checks()).hasSize(300);
    }
}
