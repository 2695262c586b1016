package muster.cli.node;

import static org.assertj.core.api.Assertions.assertThat;

import muster.cli.Stage;
import muster.protocol.node.SampleNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeChangesTest {
    @RegisterExtension
    final Stage stage = new Stage();

    private final String node = stage.cluster.register(SampleNodes.node("worker-1"));

    @Test
    void aDrainIsSetAndCalledOff() {
        stage.output(
                "node",
                "drain",
                "-enable",
                "-detach",
                "-no-deadline",
                "-ignore-system",
                "-m",
                "new kernel",
                "worker-1");
        assertThat(stage.output("node", "status", "worker-1"))
                .contains("true; no deadline; ignoring system jobs", "new kernel");

        stage.output("node", "drain", "-disable", "-keep-ineligible", node);
        assertThat(stage.output("node", "status")).containsPattern("false +ineligible");
        stage.output("node", "eligibility", "-enable", node.substring(0, 3));
        assertThat(stage.output("node", "status")).containsPattern("false +eligible");
    }

    @Test
    void theStartOfAnIdNeedsAYes() {
        assertThat(stage.run("node", "drain", "-enable", "-detach", node.substring(0, 4))
                        .err())
                .contains("worker-1", "-yes");
        assertThat(stage.output("node", "drain", "-monitor", node.substring(0, 4)))
                .contains("not draining");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-yes",
                "-enable -disable",
                "-enable -force -deadline=1m",
                "-disable -force",
                "-enable -deadline=0s",
                "-enable -deadline=soon",
                "-enable -self"
            })
    void flagsThatContradictEachOtherChangeNothing(String flags) {
        String before = stage.index();

        assertThat(stage.run(("node drain -detach worker-1 " + flags).split(" ", -1))
                        .code())
                .isEqualTo(1);
        assertThat(stage.index()).isEqualTo(before);
    }

    @Test
    void aPoolIsAppliedFromHclAndDeleted() {
        stage.withInput("node_pool \"gpu\" {\n description = \"fast\"\n meta { team = \"ml\" }\n}")
                .output("node", "pool", "apply", "-");

        assertThat(stage.output("node", "pool", "info", "g")).contains("fast", "team = ml");
        assertThat(stage.output("node", "pool", "nodes", "default")).contains("worker-1");
        assertThat(stage.withInput("node_pool \"gpu\" { colour = 1 }")
                        .run("node", "pool", "apply", "-")
                        .err())
                .contains("colour");
        stage.output("node", "pool", "delete", "gpu");
        assertThat(stage.output("node", "pool", "list")).doesNotContain("gpu");
    }
}
