package muster.client.service;

import java.util.List;
import java.util.Optional;
import muster.client.driver.TaskAddress;
import muster.protocol.allocation.PortClaim;
import org.jspecify.annotations.Nullable;

/**
 * The addresses by which a service can be reached, one for each {@code address_mode}.
 *
 * @param allocation its address in its group's own network, if it has one
 * @param task likewise in a network that its driver gave it
 */
record Endpoints(
        List<PortClaim> ports,
        String node,
        @Nullable String allocation,
        @Nullable TaskAddress task) {
    record Endpoint(String address, int port) {}

    /** A mode whose network the task does not have falls back on the next one outwards. */
    Endpoint of(String mode, String label) {
        Optional<PortClaim> claim =
                ports.stream().filter(port -> port.label().equals(label)).findFirst();
        int number = label.matches("[0-9]{1,5}") ? Integer.parseInt(label) : 0;
        int inside = claim.map(PortClaim::inside).orElse(number);
        if (task != null && (mode.equals("driver") || (mode.equals("auto") && task.advertised()))) {
            return new Endpoint(task.ip(), task.ports().getOrDefault(label, inside));
        }
        if (allocation != null && (mode.equals("driver") || mode.equals("alloc"))) {
            return new Endpoint(allocation, inside);
        }
        return claim.map(port -> new Endpoint(port.address(), port.value())).orElse(new Endpoint(node, number));
    }
}
