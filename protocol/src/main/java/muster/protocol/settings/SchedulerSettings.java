package muster.protocol.settings;

/** How the scheduler works, for the whole region. */
public record SchedulerSettings(
        Algorithm algorithm,
        Preemption preemption,
        boolean memoryOversubscription,
        boolean rejectJobRegistration,
        boolean brokerPaused) {
    public static final SchedulerSettings DEFAULT =
            new SchedulerSettings(Algorithm.BINPACK, new Preemption(false, false, true, false), false, false, false);

    public enum Algorithm {
        BINPACK,
        SPREAD
    }

    /** Which types of job may evict work of lower priority. */
    public record Preemption(boolean service, boolean batch, boolean system, boolean sysbatch) {}
}
