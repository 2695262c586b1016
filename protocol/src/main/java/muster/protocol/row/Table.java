package muster.protocol.row;

import muster.protocol.job.JobId;

/** The kinds of row that the view stamps with indexes. Stored by position: new tables go last. */
public enum Table {
    /** A job as it is read: its current version, status and stability. */
    JOB,
    /** Changes only with a new version. Its index is Nomad's {@code JobModifyIndex}. */
    JOB_SPEC,
    JOB_VERSION,
    JOB_SUMMARY,
    JOB_SCALING,
    /** Stands for all allocations of one job; likewise the next three. */
    JOB_ALLOCATIONS,
    JOB_EVALUATIONS,
    JOB_DEPLOYMENTS,
    NODE_ALLOCATIONS,
    /** Changes when a node's client has something new to do, and not when the client reports. */
    NODE_ORDERS,
    EVALUATION,
    DEPLOYMENT,
    NODE,
    ALLOCATION,
    /** What the servers want of an allocation. Its index is Nomad's {@code AllocModifyIndex}. */
    ALLOCATION_ORDER,
    WATCH,
    WATCH_CURSOR,
    VARIABLE,
    SCHEDULER_SETTINGS,
    NODE_POOL,
    KEY(Tombstones.KEPT),
    SESSION(Tombstones.KEPT),
    /** Exists while a session whose node or check has failed waits for the leader to end it. */
    SESSION_DOOM,
    USER_EVENT(Tombstones.KEPT),
    CATALOG_NODE(Tombstones.KEPT),
    CATALOG_SERVICE(Tombstones.KEPT),
    CATALOG_CHECK(Tombstones.KEPT),
    /** Stands for all instances of one service, and their nodes. */
    SERVICE_INSTANCES(Tombstones.KEPT),
    /** The same, with their checks. */
    SERVICE_HEALTH(Tombstones.KEPT),
    NOMAD_SERVICE(Tombstones.KEPT),
    NAMESPACE,
    ACL_BOOTSTRAP,
    ACL_POLICY,
    ACL_ROLE,
    ACL_TOKEN,
    SIGNING_KEY,
    ROOT_KEY;

    /** Tombstones are worth their memory where readers wait on rows that do not exist. */
    private enum Tombstones {
        NONE,
        KEPT
    }

    private static final int MOST_TOMBSTONES = 4096;

    private final Tombstones tombstones;

    Table() {
        this(Tombstones.NONE);
    }

    Table(Tombstones tombstones) {
        this.tombstones = tombstones;
    }

    int mostTombstones() {
        return tombstones == Tombstones.KEPT ? MOST_TOMBSTONES : 0;
    }

    public Row row(String key) {
        return new Row(this, key);
    }

    public Row row(JobId job) {
        return new Row(this, job.key());
    }

    public Scope all() {
        return startingWith("");
    }

    public Scope startingWith(String prefix) {
        return new Scope.Prefix(this, prefix);
    }
}
