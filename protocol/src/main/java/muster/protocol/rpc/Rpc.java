package muster.protocol.rpc;

/**
 * One kind of call from a client to a server's rpc port: a {@code POST} whose body and whose 200 answer are records in
 * {@link WireJson#PLAIN}. Any other status carries a line of plain text, and sends the client to its next server.
 *
 * <p>The same port serves the whole HTTP API under its usual paths, for clients to forward to. There it takes the
 * same tokens as on the API's own port: a node's secret opens nothing but these calls.
 */
public record Rpc<Q extends Record, A extends Record>(String path, Class<Q> request, Class<A> answer) {
    public static final String PREFIX = "/rpc/v1/";

    /** Every call carries these two. A secret that is not the registered node's is a 403. */
    public static final String NODE_HEADER = "X-Muster-Node";

    public static final String SECRET_HEADER = "X-Muster-Node-Secret";

    /** Marks what an agent passes on for a caller. That travels under the agent's certificate, and must not pass for its own call. */
    public static final String RELAYED_HEADER = "X-Muster-Relayed";

    public static final Rpc<Register, Register.Answer> REGISTER =
            new Rpc<>(PREFIX + "register", Register.class, Register.Answer.class);
    public static final Rpc<Heartbeat, Heartbeat.Answer> HEARTBEAT =
            new Rpc<>(PREFIX + "heartbeat", Heartbeat.class, Heartbeat.Answer.class);
    public static final Rpc<AwaitAllocations, AwaitAllocations.Answer> ALLOCATIONS =
            new Rpc<>(PREFIX + "allocations", AwaitAllocations.class, AwaitAllocations.Answer.class);
    public static final Rpc<SendReports, SendReports.Answer> REPORTS =
            new Rpc<>(PREFIX + "reports", SendReports.class, SendReports.Answer.class);
    public static final Rpc<AwaitCalls, AwaitCalls.Answer> CALLS =
            new Rpc<>(PREFIX + "calls", AwaitCalls.class, AwaitCalls.Answer.class);
    public static final Rpc<Identify, Identify.Answer> IDENTIFY =
            new Rpc<>(PREFIX + "identify", Identify.class, Identify.Answer.class);
    public static final Rpc<SignIdentity, SignIdentity.Answer> SIGN =
            new Rpc<>(PREFIX + "sign", SignIdentity.class, SignIdentity.Answer.class);
    public static final Rpc<RecordExec, RecordExec.Answer> EXEC =
            new Rpc<>(PREFIX + "exec", RecordExec.class, RecordExec.Answer.class);

    /**
     * Where a client posts its answer to one of {@link #CALLS}. The request's content type and chunked body, which may
     * never end, are the answer's. The server responds once the body has ended; it cancels the call by responding
     * earlier or by closing the connection.
     */
    public static final String REPLY_PATH = PREFIX + "reply";

    /**
     * Where a client answers a call by opening the caller's websocket: a {@code GET} that upgrades to {@link #TUNNEL}.
     * After the 101, the server passes the bytes of this connection and of the caller's to each other.
     */
    public static final String TUNNEL_PATH = PREFIX + "tunnel";

    public static final String TUNNEL = "muster-tunnel";

    /** On a reply or a tunnel: the id of the call. */
    public static final String CALL_HEADER = "X-Muster-Call";

    /** On a reply: the HTTP status of the answer. */
    public static final String STATUS_HEADER = "X-Muster-Status";
}
