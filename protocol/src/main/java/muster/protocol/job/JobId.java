package muster.protocol.job;

import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.spec.JobSpec;

/** Names a job. A namespace contains no slash; an identifier may. */
public record JobId(String namespace, String id) implements Comparable<JobId> {
    public static final String DEFAULT_NAMESPACE = "default";

    public static JobId of(JobSpec spec) {
        return new JobId(spec.namespace(), spec.id());
    }

    public static JobId fromKey(String key) {
        int slash = key.indexOf('/');
        return new JobId(key.substring(0, slash), key.substring(slash + 1));
    }

    public String key() {
        return namespace + "/" + id;
    }

    public EntityId entity() {
        return new EntityId(EntityKind.JOB, key());
    }

    @Override
    public int compareTo(JobId other) {
        int byNamespace = namespace.compareTo(other.namespace);
        return byNamespace != 0 ? byNamespace : id.compareTo(other.id);
    }
}
