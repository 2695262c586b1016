package muster.cli.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import muster.cli.Stage;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DeploymentCommandsTest {
    @RegisterExtension
    final Stage stage = new Stage();

    @Test
    void aDeploymentIsPausedResumedAndFailedByTheStartOfItsId() {
        stage.cluster.register(SampleNodes.node("worker-1"));
        stage.cluster.register(SampleJobs.service("web", 2));
        stage.schedule();
        String id =
                stage.output("deployment", "list", "-t", "{{(index . 0).ID}}").substring(0, 5);

        stage.output("deployment", "pause", id);
        assertThat(stage.output("deployment", "status", id)).containsPattern("Status += paused");
        stage.output("deployment", "resume", "-detach", id);
        assertThat(stage.output("job", "deployments", "web")).contains("running");
        assertThat(stage.run("job", "promote", "web").code())
                .as("it has no canaries")
                .isEqualTo(1);
        stage.output("deployment", "fail", "-detach", id);
        assertThat(stage.output("job", "deployments", "-latest", "web")).containsPattern("Status += failed");
    }
}
