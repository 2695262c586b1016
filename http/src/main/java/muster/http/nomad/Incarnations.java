package muster.http.nomad;

import muster.protocol.job.JobVersion;
import muster.protocol.job.VersionRef;
import org.jspecify.annotations.Nullable;

/** A purged job's allocations and deployments outlast it, and another job may then take its name. */
public final class Incarnations {
    private Incarnations() {}

    /** Whether a version belongs to the job that has the name now. If none has, every version counts. */
    public static boolean isPresent(@Nullable JobVersion current, VersionRef version) {
        return current == null || current.ref().incarnation().equals(version.incarnation());
    }
}
