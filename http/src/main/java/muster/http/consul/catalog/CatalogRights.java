package muster.http.consul.catalog;

import static muster.protocol.acl.Capability.WRITE;

import java.util.stream.Stream;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.catalog.CatalogCommand;
import muster.protocol.catalog.CatalogOperation;
import muster.protocol.catalog.ListedNode;
import muster.protocol.catalog.NodeIdentity;
import muster.protocol.view.ClusterState;
import org.jspecify.annotations.Nullable;

/** A change to the catalog needs the right to write each service that it adds, replaces or removes, and the node if it changes that. */
final class CatalogRights {
    private final Permissions may;
    private final String name;
    private final @Nullable ListedNode node;

    private CatalogRights(Permissions may, String name, @Nullable ListedNode node) {
        this.may = may;
        this.name = name;
        this.node = node;
    }

    static boolean permit(Permissions may, CatalogCommand command, ClusterState state) {
        CatalogRights rights =
                new CatalogRights(may, command.node(), state.catalog().node(command.node()));
        return command instanceof CatalogCommand.Register register
                ? rights.permit(register)
                : rights.permit((CatalogCommand.Deregister) command);
    }

    /** A transaction needs the right to the node, and to each service that it reads or changes there. */
    static boolean permit(Permissions may, String node, CatalogOperation operation, ClusterState state) {
        CatalogRights rights = new CatalogRights(may, node, state.catalog().node(node));
        Capability needed = operation.verb() == CatalogOperation.Verb.GET ? Capability.READ : WRITE;
        LocalCheck known =
                operation.subject() == CatalogOperation.Subject.CHECK ? rights.checkOf(operation.id()) : null;
        return may.allows(Realm.NODE, node, needed)
                && Stream.of(
                                operation.service(),
                                operation.subject() == CatalogOperation.Subject.SERVICE
                                        ? rights.serviceOf(operation.id())
                                        : null,
                                known == null ? null : rights.serviceOf(known.serviceId()),
                                operation.check() == null
                                        ? null
                                        : rights.serviceOf(operation.check().serviceId()))
                        .allMatch(service -> service == null || may.allows(Realm.SERVICE, service.name(), needed));
    }

    private boolean permit(CatalogCommand.Register register) {
        NodeIdentity given = register.identity();
        boolean sameNode = node != null
                && (register.keepIdentity()
                        || node.identity()
                                .equals(new NodeIdentity(
                                        given.name(),
                                        given.id().isEmpty() ? node.identity().id() : given.id(),
                                        given.address(),
                                        given.taggedAddresses(),
                                        given.meta())));
        LocalService service = register.service();
        return (sameNode || writesNode())
                && (service == null
                        || (may.allows(Realm.SERVICE, service.name(), WRITE)
                                && (serviceOf(service.id()) == null || writesOwner(service.id()))))
                && register.checks().stream()
                        .allMatch(check -> (checkOf(check.id()) == null || writesCheck(check.id()))
                                && ((service != null && service.id().equals(check.serviceId()))
                                        || writesOwner(check.serviceId())));
    }

    private boolean permit(CatalogCommand.Deregister deregister) {
        return writesNode()
                || (deregister.serviceId().isEmpty()
                        ? writesCheck(deregister.checkId())
                        : writesOwner(deregister.serviceId()));
    }

    private boolean writesCheck(String id) {
        LocalCheck check = checkOf(id);
        return writesOwner(check == null ? "" : check.serviceId());
    }

    /** The right to the service of that identifier, or if there is none, to the node. */
    private boolean writesOwner(String serviceId) {
        LocalService service = serviceOf(serviceId);
        return service == null ? writesNode() : may.allows(Realm.SERVICE, service.name(), WRITE);
    }

    private boolean writesNode() {
        return may.allows(Realm.NODE, name, WRITE);
    }

    private @Nullable LocalService serviceOf(String id) {
        return node == null ? null : node.services().get(id);
    }

    private @Nullable LocalCheck checkOf(String id) {
        return node == null ? null : node.checks().get(id);
    }
}
