package muster.persistence.codec;

import com.esotericsoftware.kryo.io.Input;
import java.util.List;

/** How a value is laid out, which is all that a reader needs to skip a field it does not know. Stored by position. */
enum Kind {
    NUMBER,
    DOUBLE,
    BYTES,
    /** Seconds and nanoseconds. */
    TIME,
    /** Fields, each led by its tag and kind, up to a zero. */
    RECORD,
    /** A case's number, then a record. */
    VARIANT,
    /** A count, the elements' kind, the elements. */
    LIST,
    /** A count, the kinds of keys and of values, the pairs. */
    MAP;

    static final int BITS = 3;
    private static final List<Kind> ALL = List.of(values());

    static Kind inLowBitsOf(int header) {
        return ALL.get(header & ((1 << BITS) - 1));
    }

    int code() {
        return ALL.indexOf(this);
    }

    void skip(Input input) {
        switch (this) {
            case NUMBER -> input.readVarLong(false);
            case DOUBLE -> input.readDouble();
            case BYTES -> input.skip(input.readVarInt(true));
            case TIME -> skipAll(input, 2, NUMBER);
            case RECORD -> {
                for (int header = input.readVarInt(true); header != 0; header = input.readVarInt(true)) {
                    inLowBitsOf(header).skip(input);
                }
            }
            case VARIANT -> skipAll(input, 1, NUMBER, RECORD);
            case LIST -> skipAll(input, input.readVarInt(true), inLowBitsOf(input.readByte()));
            case MAP ->
                skipAll(input, input.readVarInt(true), inLowBitsOf(input.readByte()), inLowBitsOf(input.readByte()));
        }
    }

    private static void skipAll(Input input, int count, Kind... kinds) {
        for (int i = 0; i < count; i++) {
            for (Kind kind : kinds) {
                kind.skip(input);
            }
        }
    }
}
