package muster.protocol.entity;

import java.util.Locale;

/** Stored by position: new kinds go last. */
public enum EntityKind {
    CLUSTER,
    JOB,
    NODE,
    WATCH,
    VARIABLE,
    SETTINGS,
    KV,
    EVENTS,
    CATALOG,
    ACL;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }
}
