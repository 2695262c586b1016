package muster.persistence.codec;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Sensitive} values of one batch or state, which are sealed together. Each leaves only its offset behind, so
 * the rest can be read without a key, and a write with no secret costs nothing.
 */
final class Secrets {
    /** Sealed in pieces, since a cipher is slow on one huge array and holds a copy of it. */
    private static final int PIECE_BYTES = 1 << 20;

    private static final int FIRST_BUFFER_BYTES = 1024;

    private Secrets() {}

    /** An output that keeps secrets apart. */
    static final class Parting extends Output {
        private @Nullable Output secrets;

        Parting() {
            super(FIRST_BUFFER_BYTES, -1);
        }

        Parting(OutputStream stream) {
            super(stream);
        }

        void writeSecret(Layout layout, Object value) {
            if (secrets == null) {
                secrets = new Output(FIRST_BUFFER_BYTES, -1);
            }
            writeVarLong(secrets.position(), false);
            layout.write(secrets, value);
        }

        boolean hasSecrets() {
            return secrets != null;
        }

        /** Writes the key's id, and the sealed pieces up to an empty one. */
        void seal(RootKey key, Output into) {
            Output plain = requireNonNull(secrets);
            into.writeString(key.id());
            for (int from = 0; from < plain.position(); from += PIECE_BYTES) {
                byte[] piece = key.seal(plain.getBuffer(), from, Math.min(PIECE_BYTES, plain.position() - from));
                into.writeVarInt(piece.length, true);
                into.writeBytes(piece);
            }
            into.writeVarInt(0, true);
        }
    }

    /** An input that puts them back. */
    static final class Joining extends Input {
        private @Nullable Input secrets;

        Joining(byte[] bytes) {
            super(bytes);
        }

        Joining(InputStream stream) {
            super(stream);
        }

        /** Reads what {@link Parting#seal} wrote. */
        void unseal(KeySource keys) {
            String id = readString();
            RootKey key = keys.find(String.valueOf(id));
            ByteArrayOutputStream plain = new ByteArrayOutputStream();
            for (int size = readVarInt(true); size != 0; size = readVarInt(true)) {
                if (size < 0 || size > 2 * PIECE_BYTES) {
                    throw new FormatException("the encrypted part is damaged");
                }
                byte[] piece = readBytes(size);
                try {
                    plain.writeBytes(key == null ? new byte[0] : key.open(piece));
                } catch (GeneralSecurityException e) {
                    throw new FormatException("key %s does not open what was sealed with it".formatted(id), e);
                }
            }
            secrets = key == null ? null : new Input(plain.toByteArray());
        }

        /** The same secrets, for what follows in this input once it is inflated. */
        Joining inflating(Inflater inflater) {
            Joining rest = new Joining(new InflaterInputStream(this, inflater));
            rest.secrets = secrets;
            return rest;
        }

        /** Null if there is no key. */
        @Nullable
        Object readSecret(Layout layout) {
            int offset = (int) readVarLong(false);
            if (secrets == null) {
                return null;
            }
            secrets.setPosition(offset);
            return layout.read(secrets);
        }
    }
}
