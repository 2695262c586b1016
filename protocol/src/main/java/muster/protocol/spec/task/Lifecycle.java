package muster.protocol.spec.task;

import muster.protocol.spec.field.Keyword;

public record Lifecycle(Hook hook, boolean sidecar) {

    public enum Hook implements Keyword {
        PRESTART,
        POSTSTART,
        POSTSTOP
    }
}
