package muster.protocol.kv;

import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/**
 * One key and its value.
 *
 * @param flags an unsigned number whose meaning is the user's
 * @param lockIndex how many times it has been acquired
 * @param session the session that holds it
 */
public record KvEntry(
        String key,
        @Sensitive Bytes value,
        long flags,
        long lockIndex,
        @Nullable String session) {
    public static final int MOST_VALUE_BYTES = 512 * 1024;
    public static final int MOST_KEY_CHARACTERS = 4096;

    KvEntry released() {
        return new KvEntry(key, value, flags, lockIndex, null);
    }
}
