package muster.client.discovery.definition;

import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import muster.client.discovery.run.HttpCall;
import muster.protocol.rpc.WireJson;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Variant;
import muster.protocol.watch.WatchTarget;

/**
 * A watch from an agent's configuration.
 *
 * @param datacenter as written, or empty
 * @param token with which it reads; empty for the anonymous policy
 */
public record WatchSpec(WatchTarget target, Handler handler, String datacenter, String token) {
    private static final int HASH_BYTES = 8;

    public sealed interface Handler {
        @Variant(1)
        record Program(List<String> argv) implements Handler {}

        @Variant(2)
        record Webhook(HttpCall call, Duration timeout) implements Handler {}
    }

    /** The watch's identity: the same for the same meaning, however it was spelled. */
    public String hash() {
        return HexFormat.of()
                .formatHex(
                        Bytes.sha256(Bytes.copyOf(WireJson.PLAIN.write(this))).toArray(), 0, HASH_BYTES);
    }
}
