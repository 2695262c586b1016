package muster.protocol.job;

import muster.protocol.row.Row;
import muster.protocol.row.Table;

/**
 * Names one version of a job for all time.
 *
 * @param incarnation tells a job from an earlier, purged one of the same name
 */
public record VersionRef(JobId job, String incarnation, int number) {

    public String key() {
        return incarnation + "/" + number;
    }

    public Row row() {
        return Table.JOB_VERSION.row(key());
    }
}
