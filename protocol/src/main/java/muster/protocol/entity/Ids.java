package muster.protocol.entity;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Identifiers in the form of a UUID. */
public final class Ids {
    private Ids() {}

    public static String random() {
        return UUID.randomUUID().toString();
    }

    public static String next(RandomGenerator random) {
        return new UUID(random.nextLong(), random.nextLong()).toString();
    }

    /** The same text always gives the same identifier. */
    public static String derivedFrom(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** The first eight characters, by which people know an identifier. */
    public static String brief(String id) {
        return id.substring(0, Math.min(8, id.length()));
    }
}
