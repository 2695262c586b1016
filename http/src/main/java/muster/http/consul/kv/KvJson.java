package muster.http.consul.kv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Comparator;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.kv.KvEntry;
import muster.protocol.kv.Session;
import muster.protocol.row.Stamp;
import muster.protocol.row.Table;
import muster.protocol.schema.Bytes;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** Keys and sessions in Consul's JSON. */
public final class KvJson {
    /** Strings sort by UTF-16 unit, which differs from the order of their bytes past the basic plane. */
    static final Comparator<String> BYTE_ORDER = (one, other) -> {
        int common = Math.min(one.length(), other.length());
        for (int at = 0; at < common; at++) {
            if (one.charAt(at) != other.charAt(at)) {
                return Integer.compare(one.codePointAt(at), other.codePointAt(at));
            }
        }
        return Integer.compare(one.length(), other.length());
    };

    private KvJson() {}

    public static @Nullable String base64OrNull(Bytes bytes) {
        return bytes.size() == 0 ? null : bytes.toBase64();
    }

    static ObjectNode entry(ClusterState state, KvEntry entry) {
        Stamp stamp = state.stamp(Table.KEY.row(entry.key()));
        return entry(entry, true, stamp.createIndex(), stamp.modifyIndex());
    }

    static ObjectNode entry(KvEntry entry, boolean withValue, long createIndex, long modifyIndex) {
        ObjectNode json = Json.object()
                .put("LockIndex", entry.lockIndex())
                .put("Key", entry.key())
                .put("Flags", new BigInteger(Long.toUnsignedString(entry.flags())))
                .put("Value", withValue ? base64OrNull(entry.value()) : null);
        if (entry.session() != null) {
            json.put("Session", entry.session());
        }
        return json.put("CreateIndex", createIndex).put("ModifyIndex", modifyIndex);
    }

    static ObjectNode session(ClusterState state, Session session) {
        ObjectNode json = Json.object()
                .put("ID", session.id())
                .put("Name", session.name())
                .put("Node", session.node())
                .put("LockDelay", session.lockDelay().toNanos())
                .put("Behavior", session.behavior().label())
                .put("TTL", session.ttlText());
        json.set("Checks", Json.array(session.checks(), TextNode::valueOf));
        json.set("NodeChecks", Json.array(session.nodeChecks(), TextNode::valueOf));
        json.set(
                "ServiceChecks",
                Json.listOrNull(session.serviceChecks(), id -> Json.object().put("ID", id)));
        return json.setAll(Stamps.indexes(state.stamp(Table.SESSION.row(session.id()))));
    }
}
