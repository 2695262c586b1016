package muster.persistence.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.Pool;
import java.io.InputStream;
import java.io.OutputStream;
import muster.protocol.journal.Batch;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.schema.Shape;
import muster.protocol.view.ClusterState;

/**
 * Turns values of one type into bytes and back, with Kryo. Kryo's own serializers throw on records or misread them after
 * a field changes, so the type is registered, under a fixed number, with a serializer of tagged fields.
 *
 * <p>The bytes are the format's version, the type's number, and the value.
 */
public final class Codec<T> {
    public static final int FORMAT_VERSION = 1;

    public static final Codec<Batch> BATCHES = new Codec<>(Batch.class, 100);
    public static final Codec<ClusterState> STATES = new Codec<>(ClusterState.class, 101);
    public static final Codec<Write.Part> PARTS = new Codec<>(Write.Part.class, 102);
    public static final Codec<Submission> SUBMISSIONS = new Codec<>(Submission.class, 103);

    private static final int POOLED = 16;
    private static final int FIRST_BUFFER_BYTES = 1024;

    private final Class<T> type;
    private final Layout layout;
    private final Pool<Kryo> kryos;

    /** Makes a codec for a record or a closed set of records, under a number that is never changed or reused. */
    public Codec(Class<T> type, int number) {
        this.type = type;
        layout = Layout.of(Shape.of(type));
        kryos = new Pool<>(true, false, POOLED) {
            @Override
            protected Kryo create() {
                Kryo kryo = new Kryo();
                kryo.setRegistrationRequired(true);
                kryo.register(type, new Tagged(), number);
                return kryo;
            }
        };
    }

    public byte[] encode(T value) {
        Output output = new Output(FIRST_BUFFER_BYTES, -1);
        write(output, value);
        return output.toBytes();
    }

    public void encode(T value, OutputStream stream) {
        try (Output output = new Output(stream)) {
            write(output, value);
        }
    }

    /** The length of {@link #encode}, without keeping the bytes. */
    public long sizeOf(T value) {
        Output output = new Output(OutputStream.nullOutputStream(), FIRST_BUFFER_BYTES);
        write(output, value);
        return output.total();
    }

    public T decode(byte[] bytes) {
        return read(new Input(bytes));
    }

    public T decode(InputStream stream) {
        return read(new Input(stream));
    }

    private void write(Output output, T value) {
        Kryo kryo = kryos.obtain();
        output.writeByte(FORMAT_VERSION);
        kryo.writeClass(output, type);
        kryo.writeObject(output, value, kryo.getSerializer(type));
        kryos.free(kryo);
    }

    private T read(Input input) {
        Kryo kryo = kryos.obtain();
        try {
            int version = input.readByteUnsigned();
            if (version != FORMAT_VERSION) {
                throw new FormatException("the data has format %d, and this release of Muster reads only format %d"
                        .formatted(version, FORMAT_VERSION));
            }
            T value = type.cast(kryo.readClassAndObject(input));
            kryos.free(kryo);
            return requireNonNull(value);
        } catch (KryoException e) {
            throw new FormatException("damaged %s: %s".formatted(type.getSimpleName(), e.getMessage()), e);
        }
    }

    private final class Tagged extends Serializer<T> {
        @Override
        public void write(Kryo kryo, Output output, T value) {
            layout.write(output, value);
        }

        @Override
        public T read(Kryo kryo, Input input, Class<? extends T> ignored) {
            return type.cast(layout.read(input));
        }
    }
}
