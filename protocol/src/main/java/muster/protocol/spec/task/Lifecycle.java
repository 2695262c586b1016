package muster.protocol.spec.task;

import muster.protocol.spec.field.Field;
import muster.protocol.spec.field.Keyword;

public record Lifecycle(@Field(required = true) Hook hook, boolean sidecar) {

    public enum Hook implements Keyword {
        PRESTART,
        POSTSTART,
        POSTSTOP
    }
}
