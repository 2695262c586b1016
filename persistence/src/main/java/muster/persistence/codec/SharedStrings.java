package muster.persistence.codec;

import org.jspecify.annotations.Nullable;

/**
 * Lets equal short strings that are read close together share one copy: thousands of allocations name the same node, job
 * and group. It is a fixed table in which a newcomer takes the slot. Races lose only a chance to share.
 */
final class SharedStrings {
    private static final int LONGEST = 64;
    private static final @Nullable String[] SLOTS = new String[1 << 14];
    /** Tells a miss without a look at the slot's string, which is seldom in the processor's cache. */
    private static final int[] HASHES = new int[SLOTS.length];

    private SharedStrings() {}

    static String share(String text) {
        if (text.length() > LONGEST) {
            return text;
        }
        int hash = text.hashCode();
        int slot = hash & (SLOTS.length - 1);
        String known = HASHES[slot] == hash ? SLOTS[slot] : null;
        if (known != null && known.equals(text)) {
            return known;
        }
        HASHES[slot] = hash;
        SLOTS[slot] = text;
        return text;
    }
}
