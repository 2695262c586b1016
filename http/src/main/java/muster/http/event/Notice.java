package muster.http.event;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import muster.http.json.Json;
import muster.protocol.acl.AccessEvent;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.deployment.DeploymentEvent;
import muster.protocol.entity.Event;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.fold.Change;
import muster.protocol.job.JobEvent;
import muster.protocol.journal.Entry;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.node.NodeEvent;
import muster.protocol.row.Row;
import org.apache.pekko.util.ByteString;

/**
 * One of Nomad's events: what one entry did to one thing. It is encoded once, for all readers.
 *
 * @param namespace empty for a thing that is in none
 * @param keys those by which a reader may select it: its own, then its job's and its deployment's. With none, it is for all.
 */
record Notice(long index, Topic topic, String namespace, List<String> keys, ByteString json) {
    /** Nomad's names for what Muster's events do. Any other event goes by its own name. */
    private static final Map<Class<?>, String> TYPES = Map.ofEntries(
            Map.entry(JobEvent.JobStopped.class, "JobDeregistered"),
            Map.entry(JobEvent.JobPurged.class, "JobDeregistered"),
            Map.entry(EvaluationEvent.EvaluationCreated.class, "EvaluationUpdated"),
            Map.entry(EvaluationEvent.EvaluationFinished.class, "EvaluationUpdated"),
            Map.entry(DeploymentEvent.DeploymentStarted.class, "PlanResult"),
            Map.entry(DeploymentEvent.DeploymentStatusChanged.class, "DeploymentStatusUpdate"),
            Map.entry(DeploymentEvent.DeploymentPromoted.class, "DeploymentPromotion"),
            Map.entry(AllocationEvent.AllocationPlaced.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationUpdated.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationStopped.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationLost.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationDisconnected.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationFollowUpSet.class, "PlanResult"),
            Map.entry(AllocationEvent.AllocationReported.class, "AllocationUpdated"),
            Map.entry(AllocationEvent.AllocationMarked.class, "AllocationUpdateDesiredStatus"),
            Map.entry(AllocationEvent.AllocationHurried.class, "AllocationUpdateDesiredStatus"),
            Map.entry(AllocationEvent.AllocationHealthSet.class, "DeploymentAllocHealth"),
            Map.entry(NodeEvent.NodeRegistered.class, "NodeRegistration"),
            Map.entry(NodeEvent.NodeRemoved.class, "NodeDeregistration"),
            Map.entry(NodeEvent.NodeFellSilent.class, "NodeStreamEvent"),
            Map.entry(NodeEvent.NodeEligibilityChanged.class, "NodeDrain"),
            Map.entry(NodeEvent.NodeDrainStarted.class, "NodeDrain"),
            Map.entry(NodeEvent.NodeDrainEnded.class, "NodeDrain"));

    /** What a change did to the things of these topics. */
    static List<Notice> of(Change change, Set<Topic> topics) {
        if (change.entry().event() instanceof SnapshotRestored) {
            return topics.stream()
                    .map(topic -> ofRestore(change.entry(), topic))
                    .toList();
        }
        List<Notice> notices = new ArrayList<>();
        for (Topic topic : topics) {
            for (Row row : change.rows()) {
                if (row.table() == topic.subjects().table()) {
                    ObjectNode after = topic.subjects().show(change.after(), row.key());
                    ObjectNode subject =
                            after != null ? after : topic.subjects().show(change.before(), row.key());
                    if (subject != null) {
                        notices.add(of(change.entry(), topic, subject, after == null));
                    }
                }
            }
        }
        return notices;
    }

    /** One for the whole topic, since one for each thing would be the whole state in a single frame. */
    private static Notice ofRestore(Entry entry, Topic topic) {
        ObjectNode json = Json.object()
                .put("Topic", topic.label)
                .put("Type", entry.event().type())
                .put("Key", "")
                .put("Namespace", "")
                .put("Index", entry.index());
        json.putNull("FilterKeys").putObject("Payload");
        return new Notice(entry.index(), topic, "", List.of(), Json.encode(json).bytes());
    }

    private static Notice of(Entry entry, Topic topic, ObjectNode subject, boolean deleted) {
        String key = subject.path(topic.keyField()).asText();
        List<String> others = Stream.of("JobID", "DeploymentID", "ServiceName")
                .filter(subject::has)
                .map(field -> subject.get(field).asText())
                .toList();
        ObjectNode json = Json.object()
                .put("Topic", topic.label)
                .put("Type", typeOf(entry.event(), topic, deleted))
                .put("Key", key)
                .put("Namespace", subject.path("Namespace").asText())
                .put("Index", entry.index())
                .set("FilterKeys", Json.textsOrNull(others));
        ObjectNode payload = json.putObject("Payload").set(topic.label, subject);
        if (deleted) {
            payload.put("Deleted", true);
        }
        return new Notice(
                entry.index(),
                topic,
                subject.path("Namespace").asText(),
                Stream.concat(Stream.of(key), others.stream()).toList(),
                Json.encode(json).bytes());
    }

    private static String typeOf(Event<?> event, Topic topic, boolean deleted) {
        if (topic == Topic.NODE_POOL || event instanceof AccessEvent) {
            return topic.label + (deleted ? "Deleted" : "Upserted");
        }
        if (topic == Topic.SERVICE) {
            return deleted ? "ServiceDeregistration" : "ServiceRegistration";
        }
        return TYPES.getOrDefault(event.getClass(), event.type());
    }
}
