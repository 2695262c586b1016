package muster.actors.wire;

import muster.persistence.codec.Codec;
import org.apache.pekko.serialization.JSerializer;

/** Lets Pekko send {@link Wire} messages as Kryo bytes. */
public final class KryoSerializer extends JSerializer {
    public static final Codec<Wire> MESSAGES = new Codec<>(Wire.class, 110);

    @Override
    public int identifier() {
        return 7701;
    }

    @Override
    public boolean includeManifest() {
        return false;
    }

    @Override
    public byte[] toBinary(Object message) {
        return MESSAGES.encode((Wire) message);
    }

    @Override
    public Object fromBinaryJava(byte[] bytes, Class<?> manifest) {
        return MESSAGES.decode(bytes);
    }
}
