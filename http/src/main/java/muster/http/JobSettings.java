package muster.http;

import muster.protocol.job.Versioning;

/**
 * What a server keeps of each job.
 *
 * @param trackedVersions how many versions stay in a job's history, besides those with a tag
 * @param maxSourceBytes the largest job file that is stored beside its job
 */
public record JobSettings(int trackedVersions, int maxSourceBytes) {
    public static final JobSettings DEFAULT = new JobSettings(Versioning.DEFAULT_VERSIONS_KEPT, 512 << 10);

    public JobSettings {
        if (trackedVersions < 1 || maxSourceBytes < 0) {
            throw new IllegalArgumentException("a job needs at least one tracked version, and no size is negative");
        }
    }
}
