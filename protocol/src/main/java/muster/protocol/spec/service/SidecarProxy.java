package muster.protocol.spec.service;

import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

public record SidecarProxy(
        String localServiceAddress,
        int localServicePort,
        @Nullable Expose expose,
        List<Upstream> upstreams,
        @Nullable Transparent transparentProxy,
        SortedMap<String, ConfigValue> config) {

    public record Expose(@Field(hcl = "path") List<ExposedPath> paths) {}

    public record ExposedPath(String path, String protocol, int localPathPort, String listenerPort) {}

    public record Upstream(
            String destinationName,
            String destinationNamespace,
            String destinationPeer,
            String destinationPartition,
            String destinationType,
            int localBindPort,
            String datacenter,
            String localBindAddress,
            String localBindSocketPath,
            String localBindSocketMode,
            @Nullable MeshGateway meshGateway,
            SortedMap<String, ConfigValue> config) {}

    public record MeshGateway(String mode) {}

    public record Transparent(
            @Field(json = "UID") String uid,
            int outboundPort,
            List<String> excludeInboundPorts,
            List<Integer> excludeOutboundPorts,
            @Field(json = "ExcludeOutboundCIDRs") List<String> excludeOutboundCidrs,
            @Field(json = "ExcludeUIDs") List<String> excludeUids,
            @Field(json = "NoDNS") boolean noDns) {}
}
