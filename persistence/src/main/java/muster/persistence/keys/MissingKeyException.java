package muster.persistence.keys;

import java.nio.file.Path;

/** The journal is sealed with a key that this server has not got. */
public final class MissingKeyException extends RuntimeException {
    MissingKeyException(String id, Path folder) {
        super(("the journal is encrypted with key %s, which this server lacks. It asks the other servers for it; "
                        + "if none is left, copy the keystore of a former one to %s")
                .formatted(id, folder));
    }
}
