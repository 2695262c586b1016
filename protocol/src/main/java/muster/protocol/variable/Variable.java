package muster.protocol.variable;

import java.util.SortedMap;
import muster.protocol.schema.Sensitive;
import org.jspecify.annotations.Nullable;

/** The state of a variable entity. */
public record Variable(
        String namespace,
        String path,
        @Sensitive SortedMap<String, String> items,
        @Nullable Lock lock) {

    public Variable(String namespace, String path, SortedMap<String, String> items) {
        this(namespace, path, items, null);
    }

    /** The key of a variable's entity and of its row. */
    public static String key(String namespace, String path) {
        return namespace + "/" + path;
    }

    public String key() {
        return key(namespace, path);
    }

    public Variable withLock(@Nullable Lock changed) {
        return new Variable(namespace, path, items, changed);
    }

    public boolean isHeldBy(String lockId) {
        return lock != null && !lock.lapsed() && lock.id().equals(lockId);
    }

    @Override
    public String toString() {
        return "Variable[" + key() + "]";
    }
}
