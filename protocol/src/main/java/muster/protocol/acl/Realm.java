package muster.protocol.acl;

import java.util.Locale;

/** The kinds of thing that rules are about. Stored by position: new ones go last. */
public enum Realm {
    NAMESPACE,
    VARIABLES,
    NODE_POOL,
    HOST_VOLUME,
    NODE,
    AGENT,
    OPERATOR,
    QUOTA,
    PLUGIN,
    KEY,
    SERVICE,
    SESSION,
    EVENT;

    /** The form in which names are compared. The catalog ignores the case of its names, so its rules must too. */
    String fold(String name) {
        return this == SERVICE || this == SESSION || this == NODE || this == AGENT
                ? name.toLowerCase(Locale.ROOT)
                : name;
    }
}
