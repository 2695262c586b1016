package muster.client;

import static muster.client.Eventually.eventually;
import static muster.client.Jobs.awaiting;
import static muster.client.Jobs.batch;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muster.client.os.SystemFiles;
import muster.protocol.agent.LocalService;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.service.Service;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

/** Groups with networks of their own, through the real CNI plugins. */
class BridgeTest extends EngineFixture {
    private static final String SERVES =
            "echo $NOMAD_ALLOC_ADDR_web >/local/index.html; exec busybox httpd -f -p 8080 -h /local";
    private static final String FETCHES = "until busybox wget -qO- 127.0.0.1:8080 2>/dev/null; do sleep 0.05; done; ";

    private static JobSpec networked(String mode, TaskSpec... tasks) {
        Network.Dns dns = new Network.Dns(List.of("10.9.9.9"), List.of("${node.datacenter}.test"), List.of());
        Network.Cni cni = new Network.Cni(TreePMap.empty());
        Network network = new Network(mode, "", "", "", dns, List.of(), List.of(), "app-${NOMAD_ALLOC_INDEX}", 0, cni);
        return SampleJobs.editGroup(batch(tasks), group -> group.with(GroupSpec::networks, List.of(network)));
    }

    private static TaskSpec server() {
        return SampleRuntimes.task("exec", SERVES, "")
                .with(TaskSpec::name, "server")
                .with(TaskSpec::killSignal, "SIGKILL");
    }

    private static String firewall() throws IOException {
        return host.run(SystemFiles.requiredTool("iptables-save"));
    }

    @Test
    void aContainerAndAProcessShareOneNetworkThatOutlivesTheAgentAndGoesWithThem() throws IOException {
        String script = FETCHES + "hostname; cat /etc/resolv.conf /etc/hosts; echo up; " + UNTIL_STOPPED;
        String id = placeWithPort(
                networked("bridge", container(script, "'ports': ['web'], 'extra_hosts': ['db:10.1.1.1']"), server()),
                20_200);
        prints(id, "up\n");
        String address = output(id).split(":", 2)[0];

        assertThat(address).startsWith("172.26.");
        assertThat(output(id))
                .contains(
                        ":8080\napp-0\nnameserver 10.9.9.9\nsearch dc1.test\n", address + " app-0\n", "10.1.1.1 db\n");
        assertThat(firewall()).contains("-A NOMAD-ADMIN -d 172.26.64.0/20 -o muster-test -j ACCEPT");
        restartAgent();
        assertThat(host.fetch(20_200)).endsWith(address + ":8080\n");

        stop(id);
        reaches(id, COMPLETE);
        assertThat(firewall()).doesNotContain("20200", address + "/");
        assertThat(host.podman("ps", "--all")).doesNotContain(id);
        assertThat(Files.readString(Path.of("/proc/self/mounts"))).doesNotContain(id + "/hooks");
    }

    @Test
    void theNetworkOfAnAllocationWhoseRecordIsDamagedIsRemoved() throws IOException {
        String id = placeWithPort(networked("bridge", server(), Jobs.task(FETCHES + "echo up; " + Jobs.IDLE)), 20_600);
        prints(id, "up\n");
        String address = output(id).split(":", 2)[0];
        agent.close();
        Files.writeString(home.resolve("client/allocations/" + id + "/work"), "muster-client-state 1\n{");
        stop(id);

        startAgent();

        assertThat(firewall()).doesNotContain("20600", address + "/");
        assertThat(Files.readString(Path.of("/proc/self/mounts"))).doesNotContain(id + "/hooks");
    }

    @Test
    void aNetworkWhoseHolderHasEndedIsMadeAgainForTheNextRun() throws IOException {
        TaskSpec task = container(
                "echo $NOMAD_ALLOC_ADDR_web >/local/index.html; httpd -p 8080 -h /local; echo up; " + UNTIL_STOPPED,
                "");
        String id = placeWithPort(networked("bridge", task.with(TaskSpec::restartPolicy, Jobs.restarts(1))), 20_500);
        prints(id, "up\n");

        host.podman("kill", "nomad_init_" + id, "main-" + id);

        prints(id, "up\nup\n");
        String told = host.fetch(20_500).lines().reduce((first, last) -> last).orElseThrow();
        assertThat(firewall()).contains("--to-destination " + told);
    }

    @Test
    void processesNeedNoEngineAndTwoGroupsCanListenOnTheSamePort() throws IOException {
        String first = placeWithPort(
                networked("bridge", server(), Jobs.task(FETCHES + "echo up; " + awaiting("end"))), 20_301);
        Service service = Draft.empty(Service.class)
                .build()
                .with(Service::name, "web")
                .with(Service::portLabel, "web")
                .with(Service::addressMode, "alloc");
        String second = placeWithPort(networked("bridge", server().with(TaskSpec::services, List.of(service))), 20_302);

        prints(first, ":8080\nup\n");
        reaches(second, RUNNING);
        eventually(() -> assertThat(host.fetch(20_302))
                .contains("172.26.")
                .doesNotContain(output(first).lines().findFirst().orElseThrow()));
        LocalService offered = report(second).services().get(0).service();
        assertThat(host.fetch(20_302)).endsWith(offered.address() + ":" + offered.port() + "\n");
        assertThat(host.podman("ps")).doesNotContain(first, second);
    }

    @Test
    void otherModesGiveOnlyLoopbackOrANetworkOfTheOperators() throws IOException {
        Path lists = Files.createDirectories(Path.of(host.plugins().configFolder()));
        Files.writeString(lists.resolve("broken.conflist"), "{");
        Files.writeString(lists.resolve("own.conf"), """
                {"cniVersion": "0.4.0", "name": "own", "type": "ptp",
                 "ipam": {"type": "host-local", "subnet": "10.77.0.0/24", "dataDir": "%s"}}""".formatted(home));
        restartAgent();
        TaskSpec lister = SampleRuntimes.task(
                "exec", "ls /sys/class/net; hostname; echo $NOMAD_ALLOC_IP_web; cat /etc/resolv.conf", "");

        assertThat(output(reaches(placeWithPort(networked("none", lister), 20_401), COMPLETE)))
                .contains("lo\n", "app-0\n\n")
                .doesNotContain("eth0");
        assertThat(output(reaches(placeWithPort(networked("cni/own", lister), 20_402), COMPLETE)))
                .contains("eth0\n", "10.77.0.2\n");
        assertThat(output(run(networked("host", lister), COMPLETE)))
                .contains("nameserver 10.9.9.9")
                .doesNotContain("app-0");
        eventually(() -> assertThat(cluster.view().node(nodeId).info().attributes())
                .containsKeys("network.mode.bridge", "network.mode.none", "network.mode.cni/own"));
    }
}
