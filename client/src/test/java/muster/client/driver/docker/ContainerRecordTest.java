package muster.client.driver.docker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import muster.client.driver.TaskAddress;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class ContainerRecordTest {
    @Test
    void whatIsRecordedBeforeAStartIsEnoughForAnyAgentToWorkOutTheAddress() throws IOException {
        TaskAddress planned = new TaskAddress("", TreePMap.singleton("http", 80), true);
        ContainerRecord created = new ContainerRecord("id", "", "boot", false, "", "", planned, null);
        JsonNode inspected = new ObjectMapper().readTree("""
                {"Image": "sha256:1", "NetworkSettings": {"Networks": {"shop": {"IPAddress": "10.1.0.7"}}}}""");

        assertThat(created.isStarted()).isFalse();
        assertThat(created.started(inspected).isStarted()).isTrue();
        assertThat(created.started(inspected).address()).isEqualTo(new TaskAddress("10.1.0.7", planned.ports(), true));
        assertThat(created.started(new ObjectMapper().createObjectNode()).address())
                .isNull();
    }
}
