package muster.actors.leader;

import muster.actors.broker.Broker;

/** What the leader counts. The other servers report zeros. */
public record LeaderReadings(
        Broker.Counts evaluations, int timedNodes, int withheldVerdicts, long verdicts, int writes) {
    public static final LeaderReadings NONE = new LeaderReadings(new Broker.Counts(0, 0, 0, 0), 0, 0, 0, 0);
}
