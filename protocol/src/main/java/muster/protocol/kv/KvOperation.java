package muster.protocol.kv;

import java.util.Locale;
import muster.protocol.schema.Bytes;
import muster.protocol.schema.Sensitive;

/**
 * One step of a transaction. A verb ignores the components that it has no use for.
 *
 * @param key a prefix, for the verbs on trees
 * @param index the modify index that the key must have, 0 meaning that it must not exist
 */
public record KvOperation(Verb verb, String key, @Sensitive Bytes value, long flags, long index, String session) {

    /** Stored by position: new verbs go last. */
    public enum Verb {
        SET,
        CAS,
        LOCK,
        UNLOCK,
        GET,
        GET_OR_EMPTY,
        GET_TREE,
        CHECK_INDEX,
        CHECK_SESSION,
        CHECK_NOT_EXISTS,
        DELETE,
        DELETE_TREE,
        DELETE_CAS;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public boolean takesPrefix() {
            return this == GET_TREE || this == DELETE_TREE;
        }

        public boolean writes() {
            return !returnsValues() && this != CHECK_INDEX && this != CHECK_SESSION && this != CHECK_NOT_EXISTS;
        }

        public boolean returnsValues() {
            return this == GET || this == GET_OR_EMPTY || this == GET_TREE;
        }
    }

    public static KvOperation of(Verb verb, String key) {
        return new KvOperation(verb, key, Bytes.EMPTY, 0, 0, "");
    }

    public static KvOperation set(String key, Bytes value) {
        return new KvOperation(Verb.SET, key, value, 0, 0, "");
    }
}
