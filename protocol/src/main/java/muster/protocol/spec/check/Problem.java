package muster.protocol.spec.check;

import muster.protocol.spec.field.FieldPath;

/** One thing to tell a job's author, and the field that it is about. */
public record Problem(FieldPath path, String message) {

    @Override
    public String toString() {
        return path + ": " + message;
    }
}
