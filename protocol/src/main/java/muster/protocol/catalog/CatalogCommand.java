package muster.protocol.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import muster.protocol.agent.AgentNode;
import muster.protocol.agent.Inventory;
import muster.protocol.agent.LocalCheck;
import muster.protocol.agent.LocalService;
import muster.protocol.entity.Circumstances;
import muster.protocol.entity.Command;
import muster.protocol.entity.Decision;
import muster.protocol.entity.EntityId;
import muster.protocol.entity.Refusal;
import muster.protocol.schema.Variant;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** What can be asked of a catalog node. */
public sealed interface CatalogCommand extends Command<CatalogNode> {

    String node();

    @Override
    default Class<CatalogNode> stateType() {
        return CatalogNode.class;
    }

    @Override
    default EntityId entity() {
        return CatalogNode.entity(node());
    }

    /** Makes a node what its agent says it is. Whatever the agent does not list goes. A large change takes several syncs. */
    @Variant(940)
    record Sync(Inventory inventory) implements CatalogCommand {
        @Override
        public String node() {
            return inventory.node().name();
        }

        @Override
        public Decision<CatalogNode> decide(@Nullable CatalogNode state, Circumstances circumstances) {
            return revisionOf(state).firstWrite();
        }

        public boolean isCompleteIn(@Nullable CatalogNode state) {
            return revisionOf(state).isEmpty();
        }

        private Revision revisionOf(@Nullable CatalogNode state) {
            AgentNode agent = inventory.node();
            Membership.Server server =
                    state == null || !agent.server() ? null : state.membership().server();
            Set<String> services =
                    inventory.services().stream().map(LocalService::id).collect(Collectors.toSet());
            Set<String> checks = inventory.checks().stream().map(LocalCheck::id).collect(Collectors.toSet());
            Revision revision = new Revision(state)
                    .describe(
                            NodeIdentity.ofAgent(agent.name(), agent.id(), agent.address(), agent.meta()),
                            new Membership(true, agent.clientId(), server))
                    .removeServices(service -> !services.contains(service.id()))
                    .removeChecks(check -> !checks.contains(check.id()));
            Map<String, List<LocalCheck>> ofService = inventory.checks().stream()
                    .collect(Collectors.groupingBy(
                            check -> services.contains(check.serviceId()) ? check.serviceId() : ""));
            ofService.getOrDefault("", List.of()).forEach(revision::put);
            for (LocalService service : inventory.services()) {
                revision.put(keepingOverriddenTags(
                        service, revision.node().services().get(service.id())));
                ofService.getOrDefault(service.id(), List.of()).forEach(revision::put);
            }
            return revision;
        }

        private static LocalService keepingOverriddenTags(LocalService local, @Nullable LocalService listed) {
            return listed == null || !local.enableTagOverride()
                    ? local
                    : new LocalService(
                            local.id(),
                            local.name(),
                            listed.tags(),
                            local.address(),
                            local.port(),
                            local.meta(),
                            local.taggedAddresses(),
                            local.weights(),
                            true);
        }
    }

    /**
     * Adds to a node, which need not run an agent.
     *
     * @param keepIdentity whether a node that exists keeps its address and meta
     */
    @Variant(941)
    record Register(
            NodeIdentity identity,
            boolean keepIdentity,
            @Nullable LocalService service,
            List<LocalCheck> checks) implements CatalogCommand {
        @Override
        public String node() {
            return identity.name();
        }

        @Override
        public Decision<CatalogNode> decide(@Nullable CatalogNode state, Circumstances circumstances) {
            Revision revision = new Revision(state);
            if (state == null) {
                revision.describe(identity, Membership.EXTERNAL);
            } else if (!keepIdentity) {
                String id = identity.id().isEmpty() ? state.identity().id() : identity.id();
                revision.describe(
                        new NodeIdentity(
                                identity.name(), id, identity.address(), identity.taggedAddresses(), identity.meta()),
                        state.membership());
            }
            if (service != null) {
                revision.put(service);
            }
            checks.forEach(revision::put);
            return revision.decision();
        }
    }

    /** Removes a service, or else a check, or if neither is named, the node. */
    @Variant(942)
    record Deregister(String node, String serviceId, String checkId) implements CatalogCommand {
        @Override
        public Decision<CatalogNode> decide(@Nullable CatalogNode state, Circumstances circumstances) {
            if (serviceId.startsWith(CatalogNode.JOB_PREFIX) || checkId.startsWith(CatalogNode.JOB_PREFIX)) {
                return Decision.refuse(
                        Refusal.Code.INVALID,
                        "a job's services and checks follow its allocations: stop the allocation instead");
            }
            if (state == null) {
                return Decision.unchanged();
            }
            Revision revision = new Revision(state);
            if (!serviceId.isEmpty()) {
                revision.removeServices(service -> service.id().equals(serviceId));
            } else if (!checkId.isEmpty()) {
                revision.removeChecks(check -> check.id().equals(checkId));
            } else {
                revision.removeNode();
            }
            return revision.decision();
        }
    }

    /** The leader's word on a server. The address counts only until the server's agent gives its own. */
    @Variant(943)
    record NoteServer(String node, String address, Membership.Server server) implements CatalogCommand {
        @Override
        public Decision<CatalogNode> decide(@Nullable CatalogNode state, Circumstances circumstances) {
            return new Revision(state)
                    .describe(
                            state == null
                                    ? NodeIdentity.ofAgent(node, "", address, TreePMap.empty())
                                    : state.identity(),
                            new Membership(
                                    true,
                                    state == null ? "" : state.membership().clientId(),
                                    server))
                    .decision();
        }
    }

    /** Applies all of the operations, in one write, or none. */
    @Variant(944)
    record Transact(String node, List<CatalogOperation> operations) implements CatalogCommand {
        @Override
        public Decision<CatalogNode> decide(@Nullable CatalogNode state, Circumstances circumstances) {
            return new CatalogTransaction(node, state, operations, circumstances).decision();
        }
    }
}
