package muster.persistence.codec;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Shape;

/** The layout of a value that has no parts. */
record ScalarLayout(Shape.Scalar scalar) implements Layout {
    @Override
    public Kind kind() {
        return switch (scalar) {
            case BOOLEAN, INT, LONG -> Kind.NUMBER;
            case DOUBLE -> Kind.DOUBLE;
            case STRING, BYTES -> Kind.BYTES;
            case DURATION, INSTANT -> Kind.TIME;
        };
    }

    @Override
    public void write(Output output, Object value) {
        switch (scalar) {
            case BOOLEAN -> output.writeVarLong((Boolean) value ? 1 : 0, false);
            case INT -> output.writeVarLong((Integer) value, false);
            case LONG -> output.writeVarLong((Long) value, false);
            case DOUBLE -> output.writeDouble((Double) value);
            case STRING -> writeBytes(output, ((String) value).getBytes(StandardCharsets.UTF_8));
            case BYTES -> writeBytes(output, ((Bytes) value).toArray());
            case DURATION -> writeTime(output, (Duration) value);
            case INSTANT -> writeTime(output, sinceEpoch((Instant) value));
        }
    }

    private static void writeBytes(Output output, byte[] bytes) {
        output.writeVarInt(bytes.length, true);
        output.writeBytes(bytes);
    }

    private static Duration sinceEpoch(Instant instant) {
        return Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
    }

    private static void writeTime(Output output, Duration span) {
        output.writeVarLong(span.toSeconds(), false);
        output.writeVarLong(span.toNanosPart(), false);
    }

    @Override
    public Object read(Input input) {
        return switch (scalar) {
            case BOOLEAN -> input.readVarLong(false) != 0;
            case INT -> Math.toIntExact(input.readVarLong(false));
            case LONG -> input.readVarLong(false);
            case DOUBLE -> input.readDouble();
            case STRING -> SharedStrings.share(readText(input));
            case BYTES -> Bytes.copyOf(input.readBytes(input.readVarInt(true)));
            case DURATION -> Duration.ofSeconds(input.readVarLong(false), input.readVarLong(false));
            case INSTANT -> Instant.ofEpochSecond(input.readVarLong(false), input.readVarLong(false));
        };
    }

    private static String readText(Input input) {
        int length = input.readVarInt(true);
        int start = input.position();
        if (length < 0 || length > input.limit() - start) {
            return new String(input.readBytes(length), StandardCharsets.UTF_8);
        }
        input.setPosition(start + length);
        return new String(input.getBuffer(), start, length, StandardCharsets.UTF_8);
    }
}
