package muster.protocol.audit;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.job.JobId;
import muster.protocol.journal.Entry;
import muster.protocol.kv.KvEvent;
import muster.protocol.node.NodeEvent;

/** Something under which an entry can be looked up. */
public record Term(Facet facet, String value) {
    /** Raise it whenever {@link #of} would file a stored entry differently: the index is then built anew. */
    public static final int EDITION = 1;

    /** Bounds the terms that the history of one key must look up. */
    private static final int DEEPEST_FOLDER = 3;

    /** Their names are hashed into the stored index. */
    public enum Facet {
        KIND,
        ENTITY,
        ACTOR,
        TYPE,
        ALLOCATION,
        PLACEMENTS,
        NODE_ITSELF,
        KEY,
        TREE_DELETED_IN,
        SESSION
    }

    public static Term kind(EntityKind kind) {
        return new Term(Facet.KIND, kind.label());
    }

    public static Term entity(EntityId entity) {
        return new Term(Facet.ENTITY, entity.toString());
    }

    public static Term actor(String actor) {
        return new Term(Facet.ACTOR, actor);
    }

    public static Term type(String type) {
        return new Term(Facet.TYPE, type.toLowerCase(Locale.ROOT));
    }

    public static Term type(Class<? extends Event<?>> type) {
        return type(type.getSimpleName());
    }

    /** By the short identifier, which is all that a log or a table shows. Two allocations may share one. */
    public static Term allocation(String id) {
        return new Term(Facet.ALLOCATION, Ids.brief(id));
    }

    public static Term placementsOf(JobId job) {
        return new Term(Facet.PLACEMENTS, job.key());
    }

    /** A node's entries without those of its allocations. */
    public static Term nodeItself(String nodeId) {
        return new Term(Facet.NODE_ITSELF, nodeId);
    }

    public static Term session(String id) {
        return new Term(Facet.SESSION, id);
    }

    /** Every entry that names the key, or deletes a tree around it, has one of these. */
    public static List<Term> bearingOnKey(String key) {
        List<Term> terms = new ArrayList<>(List.of(new Term(Facet.KEY, key)));
        foldersOf(key).forEach(folder -> terms.add(new Term(Facet.TREE_DELETED_IN, folder)));
        return terms;
    }

    /** Outermost first, beginning with the root. */
    private static List<String> foldersOf(String key) {
        List<String> folders = new ArrayList<>(List.of(""));
        for (int slash = key.indexOf('/');
                slash >= 0 && folders.size() <= DEEPEST_FOLDER;
                slash = key.indexOf('/', slash + 1)) {
            folders.add(key.substring(0, slash + 1));
        }
        return folders;
    }

    public static List<Term> of(Entry entry) {
        Event<?> event = entry.event();
        List<Term> terms = new ArrayList<>(6);
        terms.add(kind(entry.entity().kind()));
        terms.add(entity(entry.entity()));
        terms.add(actor(entry.actor()));
        terms.add(type(event.type()));
        if (event instanceof AllocationEvent about) {
            terms.add(allocation(about.id()));
            if (about instanceof AllocationEvent.AllocationPlaced placed) {
                terms.add(placementsOf(placed.allocation().job()));
            }
        } else if (event instanceof NodeEvent) {
            terms.add(nodeItself(entry.entity().key()));
        } else if (event instanceof KvEvent.KeysChanged changed) {
            changed.written().forEach(written -> terms.add(new Term(Facet.KEY, written.key())));
            changed.deleted().forEach(key -> terms.add(new Term(Facet.KEY, key)));
            for (String prefix : changed.deletedTrees()) {
                List<String> folders = foldersOf(prefix);
                terms.add(new Term(Facet.TREE_DELETED_IN, folders.get(folders.size() - 1)));
            }
        } else if (event instanceof KvEvent.SessionCreated created) {
            terms.add(session(created.session().id()));
        } else if (event instanceof KvEvent.SessionEnded ended) {
            ended.held().forEach(key -> terms.add(new Term(Facet.KEY, key)));
        }
        return terms;
    }
}
