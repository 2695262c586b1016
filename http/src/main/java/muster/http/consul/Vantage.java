package muster.http.consul;

import muster.http.edge.Parameters;
import muster.http.edge.Request;
import muster.protocol.agent.AgentApi;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.ServerInfo;

/**
 * From where the catalog is read.
 *
 * @param node the agent that was asked, or empty for none in particular
 * @param datacenter the name under which Consul's API shows the whole region
 */
public record Vantage(String node, String datacenter) {

    public static Vantage of(Request request, ControlPlane control) {
        ServerInfo self = control.status().self();
        String forwarder = request.header(AgentApi.AGENT_HEADER);
        return new Vantage(
                forwarder.isEmpty()
                        ? self.name()
                        : Parameters.parse("name=" + forwarder).text("name"),
                self.datacenter());
    }
}
