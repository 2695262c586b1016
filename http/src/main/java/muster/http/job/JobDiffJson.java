package muster.http.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import muster.protocol.spec.diff.BlockDiff;
import muster.protocol.spec.diff.Change;
import muster.protocol.spec.diff.FieldDiff;
import muster.protocol.spec.diff.JobDiff;
import org.jspecify.annotations.Nullable;

/** A job's diff as {@code job history -p} and {@code job plan} read it. */
public final class JobDiffJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** What the scheduler would do about a change. */
    public interface Consequences {
        /** How many of a group's allocations meet each fate, such as {@code "create/destroy update"}. */
        Map<String, Long> updates(String group);

        /** Whether the edits to this task need a new allocation. */
        boolean replaces(String group, String task);
    }

    private JobDiffJson() {}

    public static ObjectNode write(JobDiff diff) {
        return job(diff, JobDiffJson::group);
    }

    /** The diff with a plan's annotations. */
    public static ObjectNode write(JobDiff diff, Consequences consequences) {
        return job(diff, group -> annotated(group, consequences));
    }

    private static ObjectNode job(JobDiff diff, Function<JobDiff.GroupDiff, ObjectNode> group) {
        ObjectNode json = block(diff.job());
        json.set("ID", json.remove("Name"));
        return json.set("TaskGroups", list(diff.groups(), group));
    }

    private static ObjectNode group(JobDiff.GroupDiff diff) {
        return block(diff.group())
                .putNull("Updates")
                .set("Tasks", list(diff.tasks(), task -> block(task).putNull("Annotations")));
    }

    private static ObjectNode annotated(JobDiff.GroupDiff diff, Consequences consequences) {
        ObjectNode json = group(diff);
        String name = diff.group().name();
        new TreeMap<>(consequences.updates(name)).forEach((fate, count) -> {
            if (count > 0) {
                json.withObjectProperty("Updates").put(fate, count);
            }
        });
        for (int i = 0; i < diff.group().fields().size(); i++) {
            FieldDiff field = diff.group().fields().get(i);
            if (field.name().equals("Count")) {
                int growth = Integer.compare(count(field.after()), count(field.before()));
                annotate(
                        json.get("Fields").get(i), growth > 0 ? "forces create" : growth < 0 ? "forces destroy" : null);
            }
        }
        for (int i = 0; i < diff.tasks().size(); i++) {
            BlockDiff task = diff.tasks().get(i);
            boolean withItsGroup = diff.group().change() != Change.EDITED;
            annotate(
                    json.get("Tasks").get(i),
                    switch (task.change()) {
                        case NONE -> null;
                        case ADDED -> withItsGroup ? "forces create" : "forces create/destroy update";
                        case DELETED -> withItsGroup ? "forces destroy" : "forces create/destroy update";
                        case EDITED ->
                            consequences.replaces(name, task.name())
                                    ? "forces create/destroy update"
                                    : "forces in-place update";
                    });
        }
        return json;
    }

    private static int count(String text) {
        return text.isEmpty() ? 0 : Integer.parseInt(text);
    }

    private static void annotate(JsonNode json, @Nullable String annotation) {
        if (annotation != null) {
            ((ObjectNode) json).putArray("Annotations").add(annotation);
        }
    }

    private static ObjectNode block(BlockDiff diff) {
        ObjectNode json = named(diff.change(), diff.name());
        json.set(
                "Fields",
                list(
                        diff.fields(),
                        field -> named(field.change(), field.name())
                                .put("Old", field.before())
                                .put("New", field.after())
                                .putNull("Annotations")));
        return json.set("Objects", list(diff.blocks(), JobDiffJson::block));
    }

    private static ObjectNode named(Change change, String name) {
        String type = change.name().charAt(0) + change.name().substring(1).toLowerCase(Locale.ROOT);
        return NODES.objectNode().put("Type", type).put("Name", name);
    }

    private static <T> JsonNode list(List<T> items, Function<T, ObjectNode> write) {
        ArrayNode array = NODES.arrayNode().addAll(items.stream().map(write).toList());
        return items.isEmpty() ? NODES.nullNode() : array;
    }
}
