package muster.persistence.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.util.Pool;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import muster.protocol.journal.Batch;
import muster.protocol.journal.Submission;
import muster.protocol.journal.Write;
import muster.protocol.schema.NewerFormatException;
import muster.protocol.schema.Shape;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/**
 * Turns values of one type into bytes and back, with Kryo. Kryo's own serializers throw on records or misread them after
 * a field changes, so the type is registered, under a fixed number, with a serializer of tagged fields.
 *
 * <p>The bytes are the format's version, the type's number, and the value.
 */
public final class Codec<T> {
    public static final int FORMAT_VERSION = 1;

    /** The encrypted secrets come first, and then a value of format 1 without them. */
    public static final int SEALED_FORMAT_VERSION = 2;

    public static final Codec<Batch> BATCHES = new Codec<>(Batch.class, 100);
    public static final Codec<ClusterState> STATES = new Codec<>(ClusterState.class, 101);
    public static final Codec<Write.Part> PARTS = new Codec<>(Write.Part.class, 102);
    public static final Codec<Submission> SUBMISSIONS = new Codec<>(Submission.class, 103);

    /** What a packed value without secrets begins with, so no format may have this number. */
    private static final int ZLIB_FIRST_BYTE = 0x78;

    private static final int COUNTING_BUFFER_BYTES = 256;
    private static final int POOLED = 16;
    private static final int FIRST_BUFFER_BYTES = 1024;

    private final Class<T> type;
    private final Layout layout;
    private final int headerBytes;
    private final Pool<Kryo> kryos;

    /** Makes a codec for a record or a closed set of records, under a number that is never changed or reused. */
    public Codec(Class<T> type, int number) {
        this.type = type;
        layout = Layout.of(Shape.of(type));
        // The format's version, and the type's number, to which Kryo adds two.
        headerBytes = 1 + Output.varIntLength(number + 2, true);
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

    /** Like {@link #seal}, for a large value: all but the secrets is compressed as it is written. */
    public byte[] pack(T value, @Nullable RootKey key) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        OutputStream stream = new DeflaterOutputStream(packed, deflater);
        Output open = key == null ? new Output(stream) : new Secrets.Parting(stream);
        try (open) {
            write(open, value);
        } finally {
            deflater.end();
        }
        return key != null && open instanceof Secrets.Parting parted && parted.hasSecrets()
                ? sealed(parted, key, packed.toByteArray())
                : packed.toByteArray();
    }

    /** Like {@link #encode}, with every {@link Sensitive} component encrypted. With no key it is just that. */
    public byte[] seal(T value, @Nullable RootKey key) {
        if (key == null) {
            return encode(value);
        }
        Secrets.Parting open = new Secrets.Parting();
        write(open, value);
        return open.hasSecrets() ? sealed(open, key, open.toBytes()) : open.toBytes();
    }

    private static byte[] sealed(Secrets.Parting open, RootKey key, byte[] rest) {
        Output whole = new Output(rest.length + FIRST_BUFFER_BYTES, -1);
        whole.writeByte(SEALED_FORMAT_VERSION);
        open.seal(key, whole);
        whole.writeBytes(rest);
        return whole.toBytes();
    }

    /** The length of {@link #encode}, without keeping the bytes. */
    public long sizeOf(T value) {
        Output output = new Output(OutputStream.nullOutputStream(), COUNTING_BUFFER_BYTES);
        layout.write(output, value);
        return headerBytes + output.total();
    }

    public T decode(byte[] bytes) {
        return decode(bytes, KeySource.NONE);
    }

    public T decode(byte[] bytes, KeySource keys) {
        return read(new Secrets.Joining(bytes), keys);
    }

    /** Reads what {@link #pack} wrote. */
    public T unpack(InputStream stream, KeySource keys) {
        Secrets.Joining input = new Secrets.Joining(stream);
        Inflater inflater = new Inflater();
        try {
            int first = input.readByteUnsigned();
            if (first == SEALED_FORMAT_VERSION) {
                input.unseal(keys);
            } else if (first == ZLIB_FIRST_BYTE) {
                input.setPosition(0);
            } else {
                throw unknown(first);
            }
            return read(input.inflating(inflater), keys);
        } catch (KryoException e) {
            throw damaged(e);
        } finally {
            inflater.end();
        }
    }

    private void write(Output output, T value) {
        Kryo kryo = kryos.obtain();
        output.writeByte(FORMAT_VERSION);
        kryo.writeClass(output, type);
        kryo.writeObject(output, value, kryo.getSerializer(type));
        kryos.free(kryo);
    }

    private T read(Secrets.Joining input, KeySource keys) {
        Kryo kryo = kryos.obtain();
        try {
            int version = input.readByteUnsigned();
            if (version == SEALED_FORMAT_VERSION) {
                input.unseal(keys);
                version = input.readByteUnsigned();
            }
            if (version != FORMAT_VERSION) {
                throw unknown(version);
            }
            T value = type.cast(kryo.readClassAndObject(input));
            kryos.free(kryo);
            return requireNonNull(value);
        } catch (KryoException e) {
            throw damaged(e);
        }
    }

    private RuntimeException unknown(int version) {
        return version > SEALED_FORMAT_VERSION
                ? NewerFormatException.ofFormat("a stored " + type.getSimpleName(), version, SEALED_FORMAT_VERSION)
                : new FormatException("damaged %s: it has no format".formatted(type.getSimpleName()));
    }

    private FormatException damaged(KryoException cause) {
        return new FormatException("damaged %s: %s".formatted(type.getSimpleName(), cause.getMessage()), cause);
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
