package muster.http.nomad.variable;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.http.json.Json;
import muster.http.nomad.Stamps;
import muster.protocol.acl.Permissions;
import muster.protocol.row.Table;
import muster.protocol.text.Durations;
import muster.protocol.variable.Lock;
import muster.protocol.variable.Variable;
import muster.protocol.view.ClusterState;

/** The two ways to show a variable. A lock's ID is the right to use it, so only its holder and management see that. */
enum VariableJson {
    WITH_LOCK_ID,
    WITHOUT_LOCK_ID;

    static VariableJson seenBy(Permissions may) {
        return may.isManagement() ? WITH_LOCK_ID : WITHOUT_LOCK_ID;
    }

    ObjectNode metadata(ClusterState state, Variable variable) {
        ObjectNode json = Stamps.indexesAndTimes(state.stamp(Table.VARIABLE.row(variable.key())))
                .put("Namespace", variable.namespace())
                .put("Path", variable.path());
        Lock lock = variable.lock();
        if (lock != null) {
            json.putObject("Lock")
                    .put("ID", this == WITH_LOCK_ID ? lock.id() : "")
                    .put("TTL", Durations.format(lock.ttl()))
                    .put("LockDelay", Durations.format(lock.delay()));
        }
        return json;
    }

    ObjectNode whole(ClusterState state, Variable variable) {
        return metadata(state, variable).set("Items", Json.texts(variable.items()));
    }
}
