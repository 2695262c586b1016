package muster.http.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobUi;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldType;
import muster.protocol.spec.policy.RolloutPace;
import muster.protocol.spec.policy.Scaling;
import muster.protocol.spec.service.Service;
import muster.protocol.spec.task.WorkloadIdentity;
import org.jspecify.annotations.Nullable;

/** Writes a draft in one of the three forms in which Nomad shows a job. */
enum JobJsonWriter {
    AS_WRITTEN,
    CANONICAL,
    STORED;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    ObjectNode block(Draft<?> draft) {
        ObjectNode json = NODES.objectNode();
        for (FieldType field :
                this == STORED ? draft.type().stored() : draft.type().written()) {
            if (field.inJson()) {
                JsonNode value = value(draft.value(field));
                boolean nothing = field.form() != FieldType.Form.BLOCK && value.isContainerNode() && value.isEmpty();
                json.set(field.json(), nothing ? NODES.nullNode() : value);
            }
        }
        if (this != AS_WRITTEN) {
            addNomadsOwnFields(draft.type().recordClass(), json);
        }
        return json;
    }

    private JsonNode value(@Nullable Object value) {
        if (value instanceof Draft<?> draft) {
            return block(draft);
        }
        if (value instanceof List<?> list) {
            ArrayNode array = NODES.arrayNode(list.size());
            list.forEach(item -> array.add(value(item)));
            return array;
        }
        if (value instanceof Map<?, ?> map) {
            ObjectNode object = NODES.objectNode();
            map.forEach((key, item) -> object.set((String) key, value(item)));
            return object;
        }
        return value instanceof ConfigValue config ? config(config) : scalar(value);
    }

    private JsonNode config(ConfigValue value) {
        if (value instanceof ConfigValue.Items items) {
            return value(items.values());
        }
        if (value instanceof ConfigValue.Entries entries) {
            return value(entries.values());
        }
        if (value instanceof ConfigValue.Whole whole) {
            return NODES.numberNode(whole.value());
        }
        if (value instanceof ConfigValue.Decimal decimal) {
            return NODES.numberNode(decimal.value());
        }
        return value instanceof ConfigValue.Bool bool ? NODES.booleanNode(bool.value()) : scalar(value.asText());
    }

    private static JsonNode scalar(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return NODES.numberNode(duration.toNanos());
        }
        if (value instanceof Integer number) {
            return NODES.numberNode(number);
        }
        if (value instanceof Long number) {
            return NODES.numberNode(number);
        }
        if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        }
        return value == null ? NODES.nullNode() : NODES.textNode((String) value);
    }

    /** Fields that no specification holds, but that Nomad shows and its clients may dereference. */
    private void addNomadsOwnFields(Class<?> block, ObjectNode json) {
        if (block.equals(JobSpec.class)) {
            List.of(
                            "ParentID",
                            "Status",
                            "StatusDescription",
                            "ConsulNamespace",
                            "VaultNamespace",
                            "NomadTokenID",
                            "DispatchIdempotencyToken")
                    .forEach(name -> json.put(name, ""));
            List.of("Stop", "Stable", "Dispatched").forEach(name -> json.put(name, false));
            List.of("Version", "CreateIndex", "ModifyIndex", "JobModifyIndex").forEach(name -> json.put(name, 0));
            json.putNull("Payload").putNull("VersionTag").put("SubmitTime", this == STORED ? Long.valueOf(0) : null);
        } else if (block.equals(Scaling.class)) {
            json.put("ID", "").putNull("Target").put("CreateIndex", 0).put("ModifyIndex", 0);
        }
        if (this == STORED) {
            addStoredFields(block, json);
        }
    }

    private void addStoredFields(Class<?> block, ObjectNode json) {
        if (block.equals(RolloutPace.class)) {
            json.put("HealthCheck", "").put("AutoRevert", false).put("AutoPromote", false);
            List.of("Canary", "MinHealthyTime", "HealthyDeadline", "ProgressDeadline")
                    .forEach(name -> json.put(name, 0));
        } else if (block.equals(GroupSpec.class)) {
            json.put("PreventRescheduleOnLost", false)
                    .putNull("MaxClientDisconnect")
                    .putNull("StopAfterClientDisconnect");
        } else if (block.equals(TaskSpec.class) && !json.hasNonNull("Identity")) {
            json.set("Identity", block(Draft.of(WorkloadIdentity.DEFAULT)));
        } else if (block.equals(Service.class)) {
            json.put("Namespace", "default");
        } else if (block.equals(JobUi.Link.class)) {
            json.set("Url", json.remove("URL"));
        }
    }
}
