package muster.persistence.keys;

import org.jspecify.annotations.Nullable;

/** Finds the key that sealed something. */
@FunctionalInterface
public interface KeySource {
    /** For replays and checks, which see every secret as empty. */
    KeySource NONE = id -> null;

    /** Null to do without the secrets. Throws {@link MissingKeyException} if they are needed and the key is not here. */
    @Nullable
    RootKey find(String id);
}
