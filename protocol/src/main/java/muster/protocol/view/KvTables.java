package muster.protocol.view;

import muster.protocol.kv.KvStore;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Keys and sessions.
 *
 * @param doomed the sessions whose node or check has failed and that the leader has yet to end. Since this is derived, a
 *     check that fails only for a moment still ends its sessions.
 * @param sessionsByNode each session's id, under its node's key and that id
 */
public record KvTables(KvStore store, PSortedMap<String, Doom> doomed, PSortedMap<String, String> sessionsByNode) {
    static final KvTables EMPTY = new KvTables(KvStore.EMPTY, TreePMap.empty(), TreePMap.empty());

    /** Why a session must end, and the entry that brought that about. */
    public record Doom(String reason, long index) {}
}
