package muster.protocol.rpc;

import java.util.Arrays;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.field.Field;
import org.jspecify.annotations.Nullable;

/** What travels over the websocket of {@code alloc exec}, in Nomad's JSON. What a message does not say is left out. */
public final class ExecMessages {
    public static final WireJson JSON = new WireJson(component -> {
        Field field = component.annotation(Field.class);
        return field == null ? component.name() : field.json();
    });

    private ExecMessages() {}

    /** The first message of a caller that cannot set headers, as a browser cannot. */
    public record Greeting(
            int version, @Field(json = "auth_token") String token) {}

    /** Some bytes of a stream, or its end. */
    public record Part(@Nullable Bytes data, @Nullable Boolean close) {
        public static final Part END = new Part(null, true);

        public static Part of(byte[] buffer, int count) {
            return new Part(Bytes.copyOf(Arrays.copyOf(buffer, count)), null);
        }

        public boolean ends() {
            return Boolean.TRUE.equals(close);
        }
    }

    public record Size(int height, int width) {}

    /** From the caller. One that says nothing is a heartbeat. */
    public record Input(
            @Nullable Part stdin,
            @Field(json = "tty_size") @Nullable Size size) {}

    /** A code of zero is left out. */
    public record Result(
            @Field(json = "exit_code") @Nullable Integer exitCode) {}

    /** To the caller. The one with a result is the last. */
    public record Output(
            @Nullable Part stdout,
            @Nullable Part stderr,
            @Nullable Boolean exited,
            @Nullable Result result) {
        public static Output of(boolean errors, Part part) {
            return errors ? new Output(null, part, null, null) : new Output(part, null, null, null);
        }

        public static Output exit(int code) {
            return new Output(null, null, true, new Result(code == 0 ? null : code));
        }
    }
}
