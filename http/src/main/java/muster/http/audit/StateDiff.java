package muster.http.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import muster.http.audit.Subject.Portrait;
import muster.http.job.JobDiffJson;
import muster.http.json.Json;
import muster.protocol.acl.Permissions;
import muster.protocol.job.JobId;
import muster.protocol.job.JobVersion;
import muster.protocol.schema.RecordShape;
import muster.protocol.spec.diff.JobDiff;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** What differs between two states, as far as a caller may see it today. What came and went between them is in neither. */
record StateDiff(ClusterState from, ClusterState to, Permissions may) {
    ArrayNode changes() {
        ArrayNode changes = Json.array();
        for (Subject subject : Subject.values()) {
            for (String key : restamped(subject)) {
                Optional<Portrait> before = subject.portray(from, key).filter(this::isReadable);
                Optional<Portrait> after = subject.portray(to, key).filter(this::isReadable);
                after.or(() -> before)
                        .flatMap(either -> change(subject, key, either, before.orElse(null), after.orElse(null)))
                        .ifPresent(change -> changes.add(Json.spliced(Json.preEncoded(change))));
            }
        }
        return changes;
    }

    private boolean isReadable(Portrait portrait) {
        return portrait.readable().test(may);
    }

    private SortedSet<String> restamped(Subject subject) {
        SortedSet<String> keys =
                new TreeSet<>(from.stampsOf(subject.table()).rows().keySet());
        keys.addAll(to.stampsOf(subject.table()).rows().keySet());
        keys.removeIf(key -> from.stamp(subject.table().row(key))
                .equals(to.stamp(subject.table().row(key))));
        return keys;
    }

    private Optional<ObjectNode> change(
            Subject subject, String key, Portrait either, @Nullable Portrait before, @Nullable Portrait after) {
        ArrayNode fields = fields(either, before, after);
        JsonNode spec = subject == Subject.JOB ? specDiff(JobId.fromKey(key)) : NullNode.instance;
        if (before != null && after != null && fields.isEmpty() && spec.isNull()) {
            return Optional.empty();
        }
        ObjectNode json = Json.object()
                .put("Kind", subject.label())
                .put("Namespace", either.namespace())
                .put("ID", either.id())
                .put("Name", either.name())
                .put("Type", before == null ? "Added" : after == null ? "Deleted" : "Edited");
        json.set("Fields", fields);
        return Optional.of(json.set("Diff", spec));
    }

    /** A secret that changed is listed, with both of its values redacted. */
    private static ArrayNode fields(Portrait either, @Nullable Portrait before, @Nullable Portrait after) {
        ArrayNode fields = Json.array();
        for (RecordShape.Component component :
                RecordShape.of(either.traits().getClass()).components()) {
            Object old = before == null ? null : component.of(before.traits());
            Object replacement = after == null ? null : component.of(after.traits());
            if (!Objects.equals(old, replacement)) {
                fields.addObject()
                        .put("Name", EntryJson.nameOf(component))
                        .put("Old", text(EntryJson.valueOf(component, old)))
                        .put("New", text(EntryJson.valueOf(component, replacement)));
            }
        }
        return fields;
    }

    private static String text(JsonNode value) {
        return value.isNull() ? "" : value.isContainerNode() ? value.toString() : value.asText();
    }

    private JsonNode specDiff(JobId job) {
        JobVersion before = from.currentVersion(job);
        JobVersion after = to.currentVersion(job);
        return before == null || after == null || before.spec().equals(after.spec())
                ? NullNode.instance
                : JobDiffJson.write(JobDiff.between(before.spec(), after.spec(), false));
    }
}
