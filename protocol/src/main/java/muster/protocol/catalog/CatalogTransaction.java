package muster.protocol.catalog;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Decision;
import muster.protocol.entity.Refusal;
import muster.protocol.row.Row;
import org.jspecify.annotations.Nullable;

/** Works out what a list of operations does to one node, each on the node as those before it leave it. */
public final class CatalogTransaction {
    private final String node;
    private final Circumstances circumstances;
    private final Revision revision;
    private final SortedMap<Integer, String> failures = new TreeMap<>();

    public CatalogTransaction(
            String node, @Nullable CatalogNode state, List<CatalogOperation> operations, Circumstances circumstances) {
        this.node = node;
        this.circumstances = circumstances;
        revision = new Revision(state);
        for (int position = 0; position < operations.size(); position++) {
            CatalogOperation operation = operations.get(position);
            String objection = objection(operation);
            if (objection != null) {
                failures.put(position, objection);
            } else if (operation.verb() == CatalogOperation.Verb.SET) {
                write(operation);
            } else if (operation.verb() == CatalogOperation.Verb.DELETE && exists(operation)) {
                delete(operation);
            }
        }
    }

    /** Why operations failed, by their positions. */
    public SortedMap<Integer, String> failures() {
        return Collections.unmodifiableSortedMap(failures);
    }

    Decision<CatalogNode> decision() {
        return failures.isEmpty()
                ? revision.decision()
                : Decision.refuse(Refusal.Code.CONFLICT, requireNonNull(failures.get(failures.firstKey())));
    }

    private @Nullable String objection(CatalogOperation operation) {
        String subject = operation.describe(node);
        boolean exists = exists(operation);
        if (operation.verb() == CatalogOperation.Verb.GET) {
            return exists ? null : subject + " doesn't exist";
        }
        if (operation.id().startsWith(CatalogNode.JOB_PREFIX)) {
            return subject + " belongs to a job";
        }
        Long index = operation.index();
        Row row = operation.row(node);
        boolean holds = index == null
                || (exists
                        ? !revision.hasTouched(row) && circumstances.satisfies(row, index)
                        : index == 0 && operation.verb() == CatalogOperation.Verb.SET);
        if (!holds) {
            return "%s is not at index %d: the index is stale".formatted(subject, index);
        }
        if (operation.verb() == CatalogOperation.Verb.DELETE || operation.subject() == CatalogOperation.Subject.NODE) {
            return null;
        }
        if (!revision.hasNode()) {
            return "%s needs its node, which doesn't exist".formatted(subject);
        }
        String serviceId = operation.check() == null ? "" : operation.check().serviceId();
        return serviceId.isEmpty() || revision.node().services().containsKey(serviceId)
                ? null
                : "%s is for service \"%s\", which doesn't exist".formatted(subject, serviceId);
    }

    private boolean exists(CatalogOperation operation) {
        return revision.hasNode()
                && switch (operation.subject()) {
                    case NODE -> true;
                    case SERVICE -> revision.node().services().containsKey(operation.id());
                    case CHECK -> revision.node().checks().containsKey(operation.id());
                };
    }

    private void write(CatalogOperation operation) {
        switch (operation.subject()) {
            case NODE ->
                revision.describe(
                        requireNonNull(operation.node()),
                        revision.hasNode() ? revision.node().membership() : Membership.EXTERNAL);
            case SERVICE -> revision.put(requireNonNull(operation.service()));
            case CHECK -> revision.put(requireNonNull(operation.check()));
        }
    }

    private void delete(CatalogOperation operation) {
        switch (operation.subject()) {
            case NODE -> revision.removeNode();
            case SERVICE -> revision.removeServices(service -> service.id().equals(operation.id()));
            case CHECK -> revision.removeChecks(check -> check.id().equals(operation.id()));
        }
    }
}
