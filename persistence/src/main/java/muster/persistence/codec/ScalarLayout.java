package muster.persistence.codec;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.schema.Shape;

/** The layout of a value that has no parts. */
record ScalarLayout(Kind kind, BiConsumer<Output, Object> writer, Function<Input, Object> reader) implements Layout {

    static Layout of(Shape.Scalar scalar) {
        return switch (scalar) {
            case BOOLEAN -> number(value -> (Boolean) value ? 1 : 0, number -> number != 0);
            case INT -> number(value -> (Integer) value, Math::toIntExact);
            case LONG -> number(value -> (Long) value, number -> number);
            case DOUBLE ->
                new ScalarLayout(Kind.DOUBLE, (output, value) -> output.writeDouble((Double) value), Input::readDouble);
            case STRING ->
                bytes(
                        value -> ((String) value).getBytes(StandardCharsets.UTF_8),
                        bytes -> SharedStrings.share(new String(bytes, StandardCharsets.UTF_8)));
            case BYTES -> bytes(value -> ((Bytes) value).toArray(), Bytes::copyOf);
            case DURATION -> time(value -> (Duration) value, span -> span);
            case INSTANT -> time(value -> sinceEpoch((Instant) value), Instant.EPOCH::plus);
        };
    }

    static Layout of(Shape.EnumOf enumeration) {
        List<Object> constants = enumeration.constants();
        return number(constants::indexOf, position -> {
            if (position < 0 || position >= constants.size()) {
                throw NewerFormatException.ofCase(enumeration.type(), position);
            }
            return constants.get((int) position);
        });
    }

    private static Layout number(ToLongFunction<Object> toNumber, LongFunction<Object> fromNumber) {
        return new ScalarLayout(
                Kind.NUMBER,
                (output, value) -> output.writeVarLong(toNumber.applyAsLong(value), false),
                input -> fromNumber.apply(input.readVarLong(false)));
    }

    private static Layout bytes(Function<Object, byte[]> toBytes, Function<byte[], Object> fromBytes) {
        return new ScalarLayout(
                Kind.BYTES,
                (output, value) -> {
                    byte[] bytes = toBytes.apply(value);
                    output.writeVarInt(bytes.length, true);
                    output.writeBytes(bytes);
                },
                input -> fromBytes.apply(input.readBytes(input.readVarInt(true))));
    }

    private static Duration sinceEpoch(Instant instant) {
        return Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
    }

    private static Layout time(Function<Object, Duration> toSpan, Function<Duration, Object> fromSpan) {
        return new ScalarLayout(
                Kind.TIME,
                (output, value) -> {
                    Duration span = toSpan.apply(value);
                    output.writeVarLong(span.toSeconds(), false);
                    output.writeVarLong(span.toNanosPart(), false);
                },
                input -> fromSpan.apply(Duration.ofSeconds(input.readVarLong(false), input.readVarLong(false))));
    }

    @Override
    public void write(Output output, Object value) {
        writer.accept(output, value);
    }

    @Override
    public Object read(Input input) {
        return reader.apply(input);
    }
}
