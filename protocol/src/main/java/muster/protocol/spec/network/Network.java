package muster.protocol.spec.network;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

/** Job files list ports together, as {@code port} blocks; those with a static number become reserved ports. */
public record Network(
        String mode,
        String device,
        @Field(json = "CIDR") String cidr,
        @Field(json = "IP") String ip,
        @Field(json = "DNS") @Nullable Dns dns,
        @Field(hcl = "port", diff = "Static Port") List<Port> reservedPorts,
        @Field(hcl = "port", diff = "Dynamic Port") List<Port> dynamicPorts,
        String hostname,
        @Field(json = "MBits", unset = true) int mbits,
        @Field(json = "CNI") @Nullable Cni cni)
        implements Copyable<Network> {

    public record Dns(List<String> servers, List<String> searches, List<String> options) {
        public static final Dns NONE = new Dns(List.of(), List.of(), List.of());
    }

    public record Cni(SortedMap<String, String> args) {}

    public List<Port> ports() {
        return Stream.concat(reservedPorts.stream(), dynamicPorts.stream()).toList();
    }

    /** Whether its tasks get a network of their own. */
    public boolean isolates() {
        return !mode.isEmpty() && !mode.equals("host");
    }

    /** The node attribute that is set where a mode other than {@code host} is on offer. */
    public static String attributeOf(String mode) {
        return "network.mode." + mode;
    }
}
