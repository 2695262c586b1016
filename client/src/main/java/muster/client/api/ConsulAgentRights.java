package muster.client.api;

import static muster.protocol.acl.Capability.READ;
import static muster.protocol.acl.Capability.WRITE;

import java.util.function.Supplier;
import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDecoder;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.definition.ServiceDecoder;
import muster.client.discovery.definition.ServiceDefinition;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Permissions;
import muster.protocol.acl.Realm;
import muster.protocol.agent.LocalService;
import muster.protocol.spec.ConfigValue;

/** What one caller may do at Consul's routes under {@code /v1/agent/}. A check goes with its service, or else with the node. */
record ConsulAgentRights(ConsulAgentApi.Agent agent, Permissions may) {
    /** A route that is not listed takes a management token. */
    boolean permit(String route, String id, Supplier<ConfigValue> body) {
        return may.isManagement()
                || switch (route) {
                    case "version", "services", "checks" -> true;
                    case "self" -> may.allows(Realm.AGENT, agent.node().get().name(), READ);
                    case "reload" -> may.allows(Realm.AGENT, agent.node().get().name(), WRITE);
                    case "maintenance" -> onOwner("", WRITE);
                    case "health/service/name/" -> onService(id, READ);
                    case "service/", "health/service/id/" -> onInstance(id, READ);
                    case "service/deregister/", "service/maintenance/" -> onInstance(id, WRITE);
                    case "check/deregister/", "check/pass/", "check/warn/", "check/fail/", "check/update/" ->
                        writesCheck(id);
                    case "service/register" -> registers(ServiceDecoder.decode(body.get(), Author.API));
                    case "check/register" -> registers(CheckDecoder.decode(body.get(), Author.API));
                    default -> false;
                };
    }

    boolean onService(String name, Capability capability) {
        return may.allows(Realm.SERVICE, name, capability);
    }

    /** The service of that name, or the node if the name is empty. */
    boolean onOwner(String service, Capability capability) {
        return service.isEmpty()
                ? may.allows(Realm.NODE, agent.node().get().name(), capability)
                : onService(service, capability);
    }

    /** What an instance or a check replaces must be the caller's too. */
    private boolean registers(ServiceDefinition definition) {
        LocalService service = definition.service();
        return onService(service.name(), WRITE)
                && onInstance(service.id(), WRITE)
                && definition.checks().stream().allMatch(check -> writesCheck(check.id()));
    }

    private boolean registers(CheckDefinition check) {
        return (check.serviceId().isEmpty() ? onOwner("", WRITE) : onInstance(check.serviceId(), WRITE))
                && writesCheck(check.id());
    }

    /** Programs register again when told that they are unknown, so whoever may have an instance is told that it is absent. */
    private boolean onInstance(String id, Capability capability) {
        ConsulJson.Service service = present().servicesById().get(id);
        return service == null ? may.allowsSome(Realm.SERVICE, capability) : onService(service.service(), capability);
    }

    private boolean writesCheck(String id) {
        ConsulJson.Check check = present().checksById().get(id);
        return check == null
                ? may.allowsSome(Realm.SERVICE, WRITE) || onOwner("", WRITE)
                : onOwner(check.serviceName(), WRITE);
    }

    private ConsulJson present() {
        return ConsulAgentReads.present(agent);
    }
}
