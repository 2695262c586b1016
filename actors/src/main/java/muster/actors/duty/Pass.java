package muster.actors.duty;

import java.time.Instant;
import muster.protocol.view.ClusterState;
import muster.scheduler.DrainReview;

/** What all the reviews of one pass over the subjects share. */
record Pass(ClusterState state, Instant now, DrainReview drains) {
    Pass(ClusterState state, Instant now) {
        this(state, now, new DrainReview(state));
    }
}
