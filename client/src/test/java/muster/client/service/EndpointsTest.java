package muster.client.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.client.driver.TaskAddress;
import muster.protocol.allocation.PortClaim;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class EndpointsTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # mode, label, the group's address, the container's, whether that is advertised, address, port
            auto,   web,  172.26.0.2, ,           false, 10.0.0.1,   20000
            alloc,  web,  172.26.0.2, ,           false, 172.26.0.2, 8080
            alloc,  9090, 172.26.0.2, ,           false, 172.26.0.2, 9090
            driver, web,  172.26.0.2, ,           false, 172.26.0.2, 8080
            driver, web,  ,           172.17.0.2, false, 172.17.0.2, 8080
            driver, old,  ,           172.17.0.2, false, 172.17.0.2, 6379
            auto,   web,  ,           172.17.0.2, false, 10.0.0.1,   20000
            auto,   web,  ,           172.17.0.2, true,  172.17.0.2, 8080
            host,   web,  ,           172.17.0.2, true,  10.0.0.1,   20000
            driver, 80,   ,           ,           false, 10.0.0.9,   80
            """)
    void eachModeNamesItsNetwork(
            String mode, String label, String group, String container, boolean advertised, String address, int port) {
        Endpoints endpoints = new Endpoints(
                List.of(new PortClaim("web", "10.0.0.1", 20_000, 8080), new PortClaim("old", "10.0.0.1", 20_001, 0)),
                "10.0.0.9",
                group,
                container == null ? null : new TaskAddress(container, TreePMap.singleton("old", 6379), advertised));

        assertThat(endpoints.of(mode, label)).isEqualTo(new Endpoints.Endpoint(address, port));
    }
}
