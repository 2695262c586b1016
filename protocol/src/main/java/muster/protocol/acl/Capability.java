package muster.protocol.acl;

import java.util.Locale;

/** One thing that a rule allows, or with {@link #DENY}, that it allows nothing. Stored by position: new ones go last. */
public enum Capability {
    DENY,
    READ,
    WRITE,
    LIST,
    DELETE,
    DESTROY,
    MOUNT_READONLY,
    MOUNT_READWRITE,
    LIST_JOBS,
    PARSE_JOB,
    READ_JOB,
    SUBMIT_JOB,
    DISPATCH_JOB,
    READ_LOGS,
    READ_FS,
    ALLOC_EXEC,
    ALLOC_NODE_EXEC,
    ALLOC_LIFECYCLE,
    READ_JOB_SCALING,
    SCALE_JOB,
    LIST_SCALING_POLICIES,
    READ_SCALING_POLICY,
    SUBMIT_RECOMMENDATION,
    SENTINEL_OVERRIDE,
    CSI_REGISTER_PLUGIN,
    CSI_WRITE_VOLUME,
    CSI_READ_VOLUME,
    CSI_LIST_VOLUME,
    CSI_MOUNT_VOLUME,
    HOST_VOLUME_CREATE,
    HOST_VOLUME_REGISTER,
    HOST_VOLUME_READ,
    HOST_VOLUME_WRITE,
    HOST_VOLUME_DELETE,
    REGISTER_JOB,
    REVERT_JOB,
    DEREGISTER_JOB,
    PURGE_JOB,
    EVALUATE_JOB,
    PLAN_JOB,
    TAG_JOB_VERSION,
    STABLE_JOB,
    FAIL_DEPLOYMENT,
    PAUSE_DEPLOYMENT,
    PROMOTE_DEPLOYMENT,
    UNBLOCK_DEPLOYMENT,
    CANCEL_DEPLOYMENT,
    SET_ALLOC_HEALTH_DEPLOYMENT,
    GC_ALLOCATION,
    PAUSE_ALLOCATION,
    FORCE_PERIODIC_JOB,
    DELETE_SERVICE_REGISTRATION,
    SNAPSHOT_SAVE,
    LICENSE_READ,
    KEYRING_ROTATE,
    KEYRING_READ,
    KEYRING_DELETE;

    /** As it is written in a policy. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
