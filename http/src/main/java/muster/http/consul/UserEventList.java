package muster.http.consul;

import static muster.protocol.acl.Capability.READ;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import muster.http.consul.kv.KvJson;
import muster.http.filter.Filter;
import muster.http.json.Json;
import muster.http.query.Answer;
import muster.http.query.Query;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.row.Scope;
import muster.protocol.row.Table;
import muster.protocol.userevent.UserEvent;
import muster.protocol.view.ClusterState;

/**
 * The user events that are kept, oldest first.
 *
 * @param name empty for all
 * @param nodeKey the node whose events these are, or empty to pass over the events' filters
 */
record UserEventList(String name, String nodeKey, Filter filter, Permissions may) implements Query {

    @Override
    public List<Scope> scopes() {
        return List.of(Table.USER_EVENT.startingWith(name.isEmpty() ? "" : UserEvent.rowPrefix(name)));
    }

    @Override
    public Answer answer(ClusterState state) {
        return Answer.list(state.userEvents().kept().stream()
                .filter(event ->
                        (name.isEmpty() || event.name().equals(name)) && (nodeKey.isEmpty() || event.reaches(nodeKey)))
                .filter(event -> may.allows(Realm.EVENT, event.name(), READ))
                .map(event -> json(event, state.stamp(event.row()).createIndex()))
                .filter(json -> filter.accepts(() -> json)));
    }

    static ObjectNode json(UserEvent event, long index) {
        return Json.object()
                .put("ID", event.id())
                .put("Name", event.name())
                .put("Payload", KvJson.base64OrNull(event.payload()))
                .put("NodeFilter", event.nodeFilter())
                .put("ServiceFilter", event.serviceFilter())
                .put("TagFilter", event.tagFilter())
                .put("Version", 1)
                .put("LTime", index);
    }
}
