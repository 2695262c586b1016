package muster.protocol.variable;

import java.util.SortedMap;
import muster.protocol.schema.Sensitive;

/** The state of a variable entity. */
public record Variable(
        String namespace, String path, @Sensitive SortedMap<String, String> items) {

    /** The key of a variable's entity and of its row. */
    public static String key(String namespace, String path) {
        return namespace + "/" + path;
    }

    public String key() {
        return key(namespace, path);
    }

    @Override
    public String toString() {
        return "Variable[" + key() + "]";
    }
}
