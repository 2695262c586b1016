package muster.protocol.spec.check;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.JobType;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.EphemeralDisk;

final class GroupRules {
    private static final int HIGHEST_PORT = 65_535;

    private GroupRules() {}

    static void group(Place<GroupSpec> at, JobSpec job) {
        GroupSpec group = at.value();
        JobType type = job.type();
        at.required(GroupSpec::name);
        at.require(group.name().indexOf(0) < 0, GroupSpec::name, "must not hold a null character");
        at.atLeast(GroupSpec::count, 0);
        if (group.count() > 1 && type == JobType.SYSTEM) {
            at.error(GroupSpec::count, "must be 0 or 1 in a system job, which runs once on each node");
        } else if (group.count() > 1 && type == JobType.SYSBATCH) {
            at.warn(GroupSpec::count, "has no effect above 1: a sysbatch job runs once on each node");
        }
        at.notShorter(GroupSpec::shutdownDelay, Duration.ZERO);
        at.each(GroupSpec::constraints, PlacementRules::constraint);
        at.each(GroupSpec::affinities, affinity -> PlacementRules.affinity(affinity, type));
        at.each(GroupSpec::spreads, spread -> PlacementRules.spread(spread, type));
        at.block(GroupSpec::ephemeralDisk, disk -> disk.atLeast(EphemeralDisk::sizeMb, 10));
        PolicyRules.policies(at, type);
        networks(at);
        DriverRules.volumes(at);
        ServiceRules.services(at);
        tasks(at, job);
    }

    private static void tasks(Place<GroupSpec> at, JobSpec job) {
        List<TaskSpec> tasks = at.value().tasks();
        at.require(!tasks.isEmpty(), GroupSpec::tasks, "a group needs at least one task");
        if (!tasks.isEmpty() && tasks.stream().allMatch(task -> task.lifecycle() != null)) {
            at.warn(
                    GroupSpec::tasks,
                    "every task has a lifecycle block, so the group has no main task to keep it running");
        }
        at.distinct(GroupSpec::tasks, tasks.stream().map(TaskSpec::name));
        at.require(
                tasks.stream().filter(TaskSpec::leader).count() <= 1,
                GroupSpec::tasks,
                "only one task may be the leader");
        at.each(GroupSpec::tasks, task -> TaskRules.task(task, at.value(), job));
    }

    private static void networks(Place<GroupSpec> at) {
        List<Network> networks = at.value().networks();

        at.each(GroupSpec::networks, GroupRules::network);
        at.distinct(GroupSpec::networks, portLabels(networks));
        Set<String> shared = portLabels(networks).collect(Collectors.toSet());
        at.each(
                GroupSpec::tasks,
                task -> portLabels(task.value().resources().networks())
                        .filter(shared::contains)
                        .forEach(label -> task.error(
                                TaskSpec::resources,
                                "port " + Wording.quote(label) + " is also in the group's network")));
    }

    static Stream<String> portLabels(List<Network> networks) {
        return networks.stream().flatMap(network -> network.ports().stream()).map(Port::label);
    }

    static void network(Place<Network> at) {
        Network network = at.value();
        if (!network.mode().isEmpty() && !network.mode().startsWith("cni/")) {
            at.oneOf(Network::mode, List.of("host", "bridge", "none"));
        }

        at.block(
                Network::cni,
                cni -> cni.value().args().forEach((name, value) -> {
                    if (!name.matches("[^;=]+") || !value.matches("[^;=]*")) {
                        cni.error(Network.Cni::args, name, "cannot hold ; or =");
                    }
                }));
        at.each(Network::dynamicPorts, GroupRules::port);
        Map<String, String> holders = new HashMap<>();
        at.each(Network::reservedPorts, place -> {
            port(place);
            Port port = place.value();
            String earlier = holders.putIfAbsent(port.hostNetwork() + ":" + port.value(), port.label());
            if (earlier != null) {
                place.error(Port::value, port.value() + " is already taken by port " + Wording.quote(earlier));
            }
        });
    }

    private static void port(Place<Port> at) {
        at.required(Port::label);
        at.between(Port::value, 0, HIGHEST_PORT);
        at.between(Port::to, -1, HIGHEST_PORT);
    }
}
