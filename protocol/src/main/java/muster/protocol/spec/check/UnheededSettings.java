package muster.protocol.spec.check;

import java.util.List;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.network.Network;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.policy.UpdateStrategy;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.Service;

/** Warns of settings that are stored but change nothing, where a job still runs usefully without them. */
public final class UnheededSettings {
    private UnheededSettings() {}

    static void warn(Place<JobSpec> job) {
        if (job.value().allAtOnce()) {
            job.warn(
                    JobSpec::allAtOnce,
                    "is not guaranteed: allocations that fit may start while others are placed again");
        }
        job.each(JobSpec::groups, UnheededSettings::group);
    }

    /** For a cluster whose scheduler does not oversubscribe memory. */
    public static Findings withoutOversubscription(JobSpec job) {
        return Place.review(
                job,
                at -> at.each(
                        JobSpec::groups,
                        group -> group.each(
                                GroupSpec::tasks,
                                task -> task.block(
                                        TaskSpec::resources,
                                        resources -> warn(
                                                resources,
                                                Resources::memoryMaxMb,
                                                "memory oversubscription is not enabled in the scheduler's configuration")))));
    }

    private static void group(Place<GroupSpec> at) {
        warn(at, GroupSpec::consul, "Muster has no Consul namespaces, clusters or partitions");
        at.block(GroupSpec::update, update -> {
            if (!update.value()
                    .stagger()
                    .equals(Draft.empty(UpdateStrategy.class).build().stagger())) {
                update.warn(UpdateStrategy::stagger, "has no effect: a rollout waits for min_healthy_time instead");
            }
        });
        at.block(GroupSpec::ephemeralDisk, disk -> {
            if (disk.value().migrate()) {
                disk.warn(
                        EphemeralDisk::migrate,
                        "works only as sticky does: a replacement on another node starts with empty directories");
            }
        });
        at.each(GroupSpec::networks, UnheededSettings::network);
        at.each(GroupSpec::services, UnheededSettings::service);
        at.each(GroupSpec::tasks, UnheededSettings::task);
    }

    private static void service(Place<Service> at) {
        warn(at, Service::enableTagOverride, "a job's services follow the job, and cannot be changed in the catalog");
        warn(at, Service::identity, "registering a service needs no token");
        if (!at.value().cluster().matches("|default")) {
            at.warn(Service::cluster, "has no effect: Muster has one catalog");
        }
        at.each(Service::checks, check -> {
            warn(check, Check::advertise, "a check dials its service's address");
            warn(check, Check::grpcService, "Muster has no gRPC checks");
            warn(check, Check::grpcUseTls, "Muster has no gRPC checks");
        });
    }

    private static void network(Place<Network> at) {
        at.each(
                Network::reservedPorts,
                port -> warn(port, Port::ignoreCollision, "a static port is given to one allocation on a node"));
        warn(at, Network::mbits, "bandwidth is not reserved");
        if (!at.value().isolates()) {
            warn(at, Network::hostname, "in host mode, tasks have their node's host name");
            warn(at, Network::cni, "host mode runs no CNI plugins");
        }
        for (Accessor<Network, ?> address :
                List.<Accessor<Network, ?>>of(Network::device, Network::cidr, Network::ip)) {
            warn(at, address, "ports are opened on the node's address");
        }
    }

    private static void task(Place<TaskSpec> at) {
        warn(at, TaskSpec::consul, "Muster has no Consul namespaces, clusters or partitions");
        at.each(TaskSpec::services, UnheededSettings::service);
        warn(at, TaskSpec::scalingPolicies, "Muster does not resize tasks");
        at.block(TaskSpec::resources, resources -> {
            if (resources.isSet(Resources::cores)) {
                resources.warn(
                        Resources::cores,
                        "reserves the cores' share of the node's CPU, but does not pin the task to them");
            }
            warn(resources, Resources::diskMb, "a group reserves disk, with the size of its ephemeral_disk");
            warn(resources, Resources::iops, "disk operations are not reserved");
            resources.each(Resources::networks, network -> {
                network(network);
                warn(network, Network::dns, "it belongs in the group's network");
                if (network.value().isolates()) {
                    warn(network, Network::mode, "it belongs in the group's network");
                }
            });
        });
    }

    private static <R extends Record> void warn(Place<R> at, Accessor<R, ?> field, String reason) {
        if (at.isSet(field)) {
            at.warn(field, "has no effect: " + reason);
        }
    }
}
