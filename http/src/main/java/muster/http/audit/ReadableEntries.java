package muster.http.audit;

import static muster.protocol.acl.Capability.LIST;
import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.READ_JOB;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import muster.http.acl.Rules;
import muster.http.edge.Rule;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;

/**
 * The entries that a caller may read: those about things that it may read today.
 *
 * @param owners finds the job of an allocation
 */
public record ReadableEntries(Permissions may, Function<String, Optional<JobId>> owners) implements Predicate<Entry> {
    /** For whoever may read some entries. */
    public static final Rule RULE = Rules.onSome(Realm.NAMESPACE, READ_JOB)
            .or(Rules.NODE_READ)
            .or(Rules.OPERATOR_READ)
            .or(Rules.onSome(Realm.VARIABLES, LIST));

    @Override
    public boolean test(Entry entry) {
        String key = entry.entity().key();
        return may.isManagement()
                || switch (entry.entity().kind()) {
                    case JOB -> may.inNamespace(JobId.fromKey(key).namespace(), READ_JOB);
                    case NODE ->
                        entry.event() instanceof AllocationEvent event ? reads(event) : may.allows(Realm.NODE, READ);
                    case VARIABLE ->
                        may.onVariable(key.substring(0, key.indexOf('/')), key.substring(key.indexOf('/') + 1), LIST);
                    case CLUSTER, SETTINGS -> may.allows(Realm.OPERATOR, READ);
                    default -> false;
                };
    }

    private boolean reads(AllocationEvent event) {
        Optional<JobId> job = event instanceof AllocationEvent.AllocationPlaced placed
                ? Optional.of(placed.allocation().job())
                : owners.apply(event.id());
        return job.filter(owner -> may.inNamespace(owner.namespace(), READ_JOB)).isPresent();
    }
}
