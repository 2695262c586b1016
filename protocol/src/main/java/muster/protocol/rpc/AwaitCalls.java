package muster.protocol.rpc;

import java.time.Duration;
import java.util.List;

/**
 * Asks a server for calls to this node's {@link ClientApi}. A client keeps one parked on every server, and renews it as
 * soon as it is answered; a server holds a call that comes in between. Each call is answered at {@link Rpc#REPLY_PATH}.
 */
public record AwaitCalls(Duration maxWait) {
    /**
     * A call, and the id under which it is answered.
     *
     * @param id unguessable, and fit for a header
     */
    public record Numbered(String id, ClientApi.Call call) {}

    /** Empty after {@code maxWait}. */
    public record Answer(List<Numbered> calls) {}
}
