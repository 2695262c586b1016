package muster.protocol.spec.field;

import org.jspecify.annotations.Nullable;
import org.pcollections.PVector;
import org.pcollections.TreePVector;

/** Where a field is within a job, in a job file's words: {@code group["web"].task["app"].template[0].splay}. */
public record FieldPath(PVector<String> steps) {
    public static final FieldPath JOB = new FieldPath(TreePVector.empty());

    public FieldPath field(String name) {
        return new FieldPath(steps.plus(name));
    }

    public FieldPath field(FieldType field) {
        return field(field.inHcl() ? field.hcl() : field.name());
    }

    public FieldPath item(int index) {
        return field("[" + index + "]");
    }

    /** One of the blocks that a field holds, known by its label or else by its position. */
    public FieldPath block(FieldType field, @Nullable String label, int index) {
        if (field.form() == FieldType.Form.BLOCK) {
            return field(field);
        }
        return label == null ? field(field).item(index) : field(field).field("[\"" + label + "\"]");
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        steps.forEach(step ->
                text.append(text.isEmpty() || step.startsWith("[") ? "" : ".").append(step));
        return steps.isEmpty() ? "job" : text.toString();
    }
}
