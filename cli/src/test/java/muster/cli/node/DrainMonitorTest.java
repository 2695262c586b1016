package muster.cli.node;

import static org.assertj.core.api.Assertions.assertThat;

import muster.cli.FakeAgent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DrainMonitorTest {
    private static final String DRAINING = "{'Status': 'ready', 'DrainStrategy': {}}";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent().on("GET /v1/nodes", "[{'ID': 'ab', 'Name': 'worker-1'}]");

    private static String allocation(String desired, String actual) {
        return "[{'ID': 'a1', 'JobID': 'web', 'DesiredStatus': '%s', 'ClientStatus': '%s'}]".formatted(desired, actual);
    }

    @Test
    void itOutlastsTheDrainUntilTheLastTaskHasStopped() {
        agent.on("GET /v1/node/ab", DRAINING, DRAINING, "{'Status': 'ready', 'LastDrain': {'Status': 'complete'}}")
                .on(
                        "GET /v1/node/ab/allocations",
                        allocation("run", "running"),
                        allocation("run", "running"),
                        allocation("stop", "running"),
                        allocation("stop", "complete"));

        FakeAgent.Ran ran = agent.run("node", "drain", "-monitor", "worker-1");

        assertThat(ran.code()).isZero();
        assertThat(ran.out()).containsSubsequence("is stopping", "has stopped", "Drain complete");
    }

    @Test
    void aDrainThatIsCalledOffIsNoSuccess() {
        agent.on("GET /v1/node/ab", DRAINING, "{'LastDrain': {'Status': 'canceled'}}")
                .on("GET /v1/node/ab/allocations", "[]");

        assertThat(agent.run("node", "drain", "-monitor", "worker-1").code()).isEqualTo(1);
    }
}
