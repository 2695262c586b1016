package muster.persistence.plugin;

import muster.protocol.journal.Write;

/** A write, and about how many bytes it will take in a batch. This is what an entity persists. */
public record SizedWrite(Write write, int bytes) {
    public static final int MOST_BYTES = 1 << 20;
}
