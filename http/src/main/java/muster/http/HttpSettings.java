package muster.http;

import java.net.InetSocketAddress;
import muster.http.acl.AclSettings;
import muster.http.edge.Limits;
import muster.http.region.FederationSettings;
import muster.protocol.tls.Tls;
import org.jspecify.annotations.Nullable;

/**
 * How a server's ports are set up.
 *
 * @param http where the API listens
 * @param rpc where clients dial
 * @param limits those of the API's port
 * @param consul where Consul's API listens, if anywhere
 */
public record HttpSettings(
        InetSocketAddress http,
        InetSocketAddress rpc,
        Limits limits,
        JobSettings jobs,
        @Nullable InetSocketAddress consul,
        Tls tls,
        FederationSettings federation,
        AclSettings acl) {
    public HttpSettings(InetSocketAddress http, InetSocketAddress rpc, Limits limits, JobSettings jobs) {
        this(http, rpc, limits, jobs, null, Tls.OFF, FederationSettings.NONE, AclSettings.OFF);
    }

    public HttpSettings withConsul(@Nullable InetSocketAddress address) {
        return new HttpSettings(http, rpc, limits, jobs, address, tls, federation, acl);
    }

    public HttpSettings withTls(Tls secured) {
        return new HttpSettings(http, rpc, limits, jobs, consul, secured, federation, acl);
    }

    public HttpSettings withFederation(FederationSettings joined) {
        return new HttpSettings(http, rpc, limits, jobs, consul, tls, joined, acl);
    }

    public HttpSettings withAcl(AclSettings guarded) {
        return new HttpSettings(http, rpc, limits, jobs, consul, tls, federation, guarded);
    }

    /** Consul's users hold a connection for each thing that they watch, and its default limit is twice Nomad's. */
    Limits consulLimits() {
        return new Limits((int) Math.min(Integer.MAX_VALUE, 2L * limits.connectionsPerClient()), limits.parked());
    }

    public static HttpSettings at(InetSocketAddress http, InetSocketAddress rpc) {
        return new HttpSettings(http, rpc, Limits.DEFAULT, JobSettings.DEFAULT);
    }
}
