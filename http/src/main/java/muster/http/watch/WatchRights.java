package muster.http.watch;

import static muster.protocol.acl.Capability.LIST_JOBS;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import java.util.stream.Stream;
import muster.http.consul.ConsulWatches;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.DeclareWatches;
import muster.protocol.job.JobId;
import muster.protocol.watch.Watch;
import muster.protocol.watch.WatchDefinition;
import muster.protocol.watch.WatchTarget;
import org.jspecify.annotations.Nullable;

/** A watch may be seen, defined and removed by whoever may read what it looks at. */
public final class WatchRights {
    private WatchRights() {}

    /** For whoever could read some watch. */
    static boolean readsAny(Permissions may) {
        return may.allowsSome(Realm.NAMESPACE, LIST_JOBS)
                || may.allowsSome(Realm.NAMESPACE, READ_JOB)
                || Stream.of(Realm.NODE, Realm.KEY, Realm.SERVICE, Realm.EVENT)
                        .anyMatch(realm -> may.allowsSome(realm, READ));
    }

    /** Whether the route that gives the same result would answer. */
    public static boolean reads(Permissions may, WatchTarget target) {
        if (target instanceof WatchTarget.Discovery discovery) {
            return ConsulWatches.permits(may, discovery);
        }
        if (target instanceof WatchTarget.AllJobs all) {
            return may.inNamespace(all.namespace(), LIST_JOBS);
        }
        JobId job = jobOf(target);
        return job == null ? may.allows(Realm.NODE, READ) : may.inNamespace(job.namespace(), READ_JOB);
    }

    /** What has a webhook, or comes from an agent's configuration, is changed only with a management token. */
    static boolean changes(Permissions may, @Nullable Watch existing) {
        return may.isManagement()
                || existing == null
                || (defines(may, existing.definition())
                        && DeclareWatches.agentOf(existing.name()).isEmpty());
    }

    static boolean defines(Permissions may, WatchDefinition definition) {
        return may.isManagement() || (definition.webhookUrl() == null && reads(may, definition.target()));
    }

    private static @Nullable JobId jobOf(WatchTarget target) {
        if (target instanceof WatchTarget.OneJob one) {
            return one.job();
        }
        if (target instanceof WatchTarget.JobDeployments of) {
            return of.job();
        }
        return target instanceof WatchTarget.JobAllocations of ? of.job() : null;
    }
}
