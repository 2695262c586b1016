package muster.protocol.spec.service;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

public record Gateway(
        @Nullable Proxy proxy,
        @Nullable Ingress ingress,
        @Nullable Terminating terminating,
        @Nullable Mesh mesh) {

    public record Proxy(
            @Field(or = "5s") Duration connectTimeout,
            boolean envoyGatewayBindTaggedAddresses,
            SortedMap<String, BindAddress> envoyGatewayBindAddresses,
            boolean envoyGatewayNoDefaultBind,
            @Field(json = "EnvoyDNSDiscoveryType") String envoyDnsDiscoveryType,
            SortedMap<String, ConfigValue> config) {}

    public record BindAddress(@Field(label = true) String name, String address, int port) {}

    public record Ingress(
            @Field(json = "TLS") @Nullable Tls tls,
            @Field(hcl = "listener") List<Listener> listeners) {}

    public record Tls(
            boolean enabled,
            @Field(json = "TLSMinVersion") String tlsMinVersion,
            @Field(json = "TLSMaxVersion") String tlsMaxVersion,
            List<String> cipherSuites,
            @Field(json = "SDS") @Nullable Sds sds) {}

    public record Sds(String clusterName, String certResource) {}

    public record Listener(
            int port,
            @Field(or = "tcp") String protocol,
            @Field(hcl = "service") List<IngressService> services) {}

    public record IngressService(
            String name,
            List<String> hosts,
            @Field(json = "TLS") @Nullable Tls tls,
            @Nullable HeaderChanges requestHeaders,
            @Nullable HeaderChanges responseHeaders,
            @Nullable Long maxConnections,
            @Nullable Long maxPendingRequests,
            @Nullable Long maxConcurrentRequests) {}

    public record HeaderChanges(SortedMap<String, String> add, SortedMap<String, String> set, List<String> remove) {}

    public record Terminating(@Field(hcl = "service") List<LinkedService> services) {}

    public record LinkedService(
            String name,
            @Field(json = "CAFile") String caFile,
            String certFile,
            String keyFile,
            @Field(json = "SNI") String sni) {}

    public record Mesh() {}
}
