package muster.cli.node;

import static org.assertj.core.api.Assertions.assertThat;

import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NodeStatusTest {
    private static final String NODE = """
            {'ID': 'ab12', 'Name': 'worker', 'Status': 'ready', 'Drivers': {'raw_exec': {'Detected': true, 'Healthy': true}},
             'NodeResources': {'Cpu': {'CpuShares': 8000}, 'Memory': {'MemoryMB': 9216}, 'Disk': {'DiskMB': 500}},
             'ReservedResources': {'Cpu': {'CpuShares': 0}, 'Memory': {'MemoryMB': 1024}, 'Disk': {'DiskMB': 0}}}""";
    private static final String ALLOCATION = """
            {'DesiredStatus': 'run', 'ClientStatus': '%s', 'AllocatedResources':
              {'Tasks': {'main': {'Cpu': {'CpuShares': 300}, 'Memory': {'MemoryMB': 256}}}, 'Shared': {'DiskMB': 10}}}""";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent();

    @Test
    void selfFindsTheNodeOfAnAgentThatIsAlsoAServer() {
        agent.on("GET /v1/agent/self", "{'config': {'NodeName': 'worker'}}")
                .on("GET /v1/nodes", "[{'ID': 'cd34', 'Name': 'worker', 'Status': 'down'}, " + NODE + "]")
                .on("GET /v1/node/ab12", NODE);

        assertThat(agent.run("node", "status", "-self", "-json").out()).contains("ab12");
    }

    @Test
    void countsOnlyLiveAllocationsAgainstWhatIsNotReserved() {
        agent.on("GET /v1/nodes", "[" + NODE + "]")
                .on("GET /v1/node/ab12", NODE)
                .on(
                        "GET /v1/node/ab12/allocations",
                        "[%s, %s]".formatted(ALLOCATION.formatted("running"), ALLOCATION.formatted("complete")));

        assertThat(agent.run("node", "status", "ab").out())
                .contains("= raw_exec", "300/8000 MHz  256 MiB/8.0 GiB  10 MiB/500 MiB");
    }
}
