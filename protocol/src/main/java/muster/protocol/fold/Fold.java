package muster.protocol.fold;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import muster.protocol.acl.Access;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Event;
import muster.protocol.journal.Entry;
import muster.protocol.journal.LeaderElected;
import muster.protocol.journal.SnapshotRestored;
import muster.protocol.row.Row;
import muster.protocol.settings.Settings;
import muster.protocol.userevent.UserEvent;
import muster.protocol.userevent.UserEvents;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;
import muster.protocol.view.Ledger;
import muster.protocol.watch.Watch;

/** Turns entries into state. Every server, the sequencer and offline replay use this one class. */
public final class Fold {
    private final Consumer<Row> touched;
    private Draft draft;

    private Fold(ClusterState state, Consumer<Row> touched) {
        this.touched = touched;
        draft = new Draft(state, touched);
    }

    /** For a long run of entries, which folds faster when the states on the way are not built. */
    public static Fold from(ClusterState state) {
        return new Fold(state, row -> {});
    }

    public static ClusterState apply(ClusterState state, List<Entry> entries) {
        return apply(state, entries, row -> {});
    }

    /**
     * Folds consecutive entries.
     *
     * @param touched told of each row that changes, perhaps more than once
     * @throws RuntimeException if an entry does not fit the state, which is left as it was
     */
    public static ClusterState apply(ClusterState state, List<Entry> entries, Consumer<Row> touched) {
        Fold fold = new Fold(state, touched);
        for (Entry entry : entries) {
            fold.add(entry);
        }
        return fold.state();
    }

    /** Folds the next entry. If that throws, this fold is of no further use. */
    public void add(Entry entry) {
        boolean exists = false;
        if (entry.event() instanceof SnapshotRestored restore) {
            draft = Restoration.apply(draft.build(), entry, restore, touched);
        } else {
            draft.advanceTo(entry);
            exists = project(draft, entry);
        }
        draft.ledger.record(entry, exists);
    }

    /** As {@link Ledger#markOf} of the state so far. */
    public long markOf(EntityId entity) {
        return draft.ledger.markOf(entity);
    }

    /** The state so far. It costs as much as has changed since this fold began. */
    public ClusterState state() {
        return draft.build();
    }

    /** Returns whether the entity exists afterwards. */
    private static boolean project(Draft draft, Entry entry) {
        String key = entry.entity().key();
        Event<?> event = entry.event();
        List<Row> rows = event.touches(entry.entity());
        return switch (entry.entity().kind()) {
            case CLUSTER -> event instanceof LeaderElected;
            case JOB -> JobProjection.apply(draft, key, event, rows);
            case NODE -> NodeProjection.apply(draft, key, event, rows);
            case KV -> KvProjection.apply(draft, event, rows);
            case EVENTS -> projectUserEvent(draft, event, rows);
            case CATALOG -> CatalogProjection.apply(draft, key, event, rows);
            case WATCH -> {
                Watch watch = (Watch) event.evolveAny(draft.watches.get(key));
                draft.watches = Draft.set(draft.watches, key, watch);
                rows.forEach(row -> draft.stamp(row, watch != null));
                yield watch != null;
            }
            case VARIABLE -> {
                Variable variable = (Variable) event.evolveAny(draft.variables.get(key));
                draft.variables = Draft.set(draft.variables, key, variable);
                rows.forEach(row -> draft.stamp(row, variable != null));
                yield variable != null;
            }
            case ACL -> {
                Access access = (Access) requireNonNull(event.evolveAny(draft.access));
                draft.access = access;
                rows.forEach(row -> draft.stamp(row, access.has(row)));
                yield true;
            }
            case SETTINGS -> {
                Settings settings = (Settings) requireNonNull(event.evolveAny(draft.settings));
                draft.settings = settings;
                rows.forEach(row -> draft.stamp(row, settings.has(row)));
                // Turning preemption on, for one, can unblock work.
                draft.capacityIndex = draft.index;
                yield true;
            }
        };
    }

    private static boolean projectUserEvent(Draft draft, Event<?> event, List<Row> rows) {
        List<UserEvent> before = draft.userEvents.kept();
        draft.userEvents = (UserEvents) requireNonNull(event.evolveAny(draft.userEvents));
        int dropped = before.size() + rows.size() - draft.userEvents.kept().size();
        before.subList(0, dropped).forEach(old -> draft.stamp(old.row(), false));
        rows.forEach(draft::touch);
        return true;
    }
}
