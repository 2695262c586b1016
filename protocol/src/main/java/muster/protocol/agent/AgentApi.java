package muster.protocol.agent;

import java.util.concurrent.CompletionStage;
import muster.protocol.rpc.ClientApi;
import muster.protocol.schema.Bytes;

/** Consul's routes under {@code /v1/agent/}, which the agent of this process answers. No call blocks. */
public interface AgentApi {
    /** On the rpc port, Consul's whole API is served under this prefix. */
    String FORWARD_PREFIX = "/consul";

    /** On a forwarded request: the URL-encoded name of the agent that received it. */
    String AGENT_HEADER = "X-Muster-Agent";

    /** The one route under {@code /v1/agent/} that a server answers. */
    String MEMBERS_PATH = "/v1/agent/members";

    CompletionStage<Answer> serve(ClientApi.Call call);

    record Answer(int status, String contentType, Bytes body) {}
}
