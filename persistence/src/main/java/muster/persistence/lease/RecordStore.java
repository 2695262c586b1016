package muster.persistence.lease;

import java.util.concurrent.CompletionStage;

/** Where the cluster record is kept. */
public interface RecordStore {

    CompletionStage<ClusterRecord> read();

    /** Stores {@code next} if the record is still {@code expected}, and returns the record as it is now. */
    CompletionStage<ClusterRecord> replace(ClusterRecord expected, ClusterRecord next);
}
