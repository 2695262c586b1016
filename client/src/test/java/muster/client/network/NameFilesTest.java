package muster.client.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import muster.protocol.spec.network.Network;
import org.junit.jupiter.api.Test;

class NameFilesTest {
    private static final String STUB = "# made by systemd\r\nnameserver\t127.0.0.53\r\nsearch lan home # two\r\n";
    private static final String UPSTREAM = "nameserver 10.0.0.2\n";

    @Test
    void aServerOnTheNodesLoopbackGivesWayToItsUpstreamOnlyWhereItIsOutOfReach() {
        assertThat(NameFiles.resolver(Network.Dns.NONE, true, STUB, UPSTREAM))
                .isEqualTo("nameserver 10.0.0.2\nsearch lan home\n");
        assertThat(NameFiles.resolver(Network.Dns.NONE, false, STUB, UPSTREAM)).startsWith("nameserver 127.0.0.53\n");
    }

    @Test
    void whatAJobSaysReplacesOnlyThatPart() {
        Network.Dns dns = new Network.Dns(List.of("10.1.1.1", "10.1.1.2"), List.of(), List.of("ndots:2"));

        assertThat(NameFiles.resolver(dns, true, STUB, UPSTREAM))
                .isEqualTo("nameserver 10.1.1.1\nnameserver 10.1.1.2\nsearch lan home\noptions ndots:2\n");
    }

    @Test
    void extraHostsAreNamesWithAddresses() {
        assertThat(NameFiles.extraHosts(List.of("db:10.0.0.1", "six:fd00::1"))).isEqualTo("10.0.0.1 db\nfd00::1 six\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NameFiles.extraHosts(List.of("db")))
                .withMessageContaining("name:address");
    }
}
