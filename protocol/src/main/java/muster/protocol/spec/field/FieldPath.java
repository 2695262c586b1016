package muster.protocol.spec.field;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a field is within a job, in a job file's words: {@code group["web"].task["app"].template[0].splay}. */
public record FieldPath(@Nullable FieldPath parent, String step) {
    public static final FieldPath JOB = new FieldPath(null, "");

    public FieldPath field(String name) {
        return new FieldPath(this, name);
    }

    public List<String> steps() {
        List<String> steps = new ArrayList<>();
        for (FieldPath at = this; at.parent != null; at = at.parent) {
            steps.add(at.step);
        }
        Collections.reverse(steps);
        return steps;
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
        steps().forEach(each ->
                text.append(text.isEmpty() || each.startsWith("[") ? "" : ".").append(each));
        return parent == null ? "job" : text.toString();
    }
}
