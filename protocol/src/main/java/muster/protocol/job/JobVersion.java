package muster.protocol.job;

import java.time.Instant;
import muster.protocol.spec.JobSpec;
import org.jspecify.annotations.Nullable;

/** A job as it was submitted once. Only {@code stable} and {@code tag} change afterwards. */
public record JobVersion(
        VersionRef ref,
        JobSpec spec,
        Instant submitTime,
        boolean stopped,
        boolean stable,
        @Nullable VersionTag tag,
        @Nullable JobSource source,
        @Nullable Lineage lineage) {

    public int number() {
        return ref.number();
    }

    /** Whether the job only launches others, and is never placed itself. */
    public boolean isTemplate() {
        return spec.periodic() != null || (spec.parameterized() != null && (lineage == null || !lineage.dispatched()));
    }

    JobVersion withStable(boolean isStable) {
        return new JobVersion(ref, spec, submitTime, stopped, isStable, tag, source, lineage);
    }

    JobVersion withTag(@Nullable VersionTag newTag) {
        return new JobVersion(ref, spec, submitTime, stopped, stable, newTag, source, lineage);
    }

    JobVersion successor(JobSpec newSpec, @Nullable JobSource newSource, boolean isStopped, Instant now) {
        VersionRef next = new VersionRef(ref.job(), ref.incarnation(), ref.number() + 1);
        return new JobVersion(next, newSpec, now, isStopped, false, null, newSource, lineage);
    }
}
