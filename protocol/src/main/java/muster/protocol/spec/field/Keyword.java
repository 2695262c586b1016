package muster.protocol.spec.field;

import java.util.Locale;

/** An enum whose constants are written in lower case in job files and JSON. */
public interface Keyword {
    String name();

    default String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
