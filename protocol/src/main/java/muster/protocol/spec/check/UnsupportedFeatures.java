package muster.protocol.spec.check;

import java.util.List;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.service.Check;
import muster.protocol.spec.service.Service;

/** Names what a job asks for that Muster cannot give, so that it is refused rather than run without. */
public final class UnsupportedFeatures {
    private UnsupportedFeatures() {}

    public static List<Problem> of(JobSpec job) {
        return Place.review(job, at -> {
                    refuse(at, JobSpec::multiregion, "multiregion jobs");
                    at.each(JobSpec::groups, UnsupportedFeatures::group);
                })
                .errors();
    }

    private static void group(Place<GroupSpec> at) {
        at.value().volumes().forEach((name, volume) -> {
            if (volume.type().equals("csi")) {
                at.error(GroupSpec::volumes, lacks("CSI volumes") + ", such as " + Wording.quote(name));
            } else if (volume.perAlloc() || volume.sticky()) {
                at.error(
                        GroupSpec::volumes,
                        name,
                        lacks("host volumes that are " + (volume.sticky() ? "sticky" : "per_alloc")));
            }
        });
        at.each(GroupSpec::services, UnsupportedFeatures::service);
        at.each(GroupSpec::tasks, UnsupportedFeatures::task);
    }

    private static void service(Place<Service> at) {
        refuse(at, Service::connect, "Consul Connect");
        refuse(at, Service::kind, "Consul Connect service kinds");
        at.each(Service::checks, check -> {
            check.require(
                    !check.value().type().equalsIgnoreCase("grpc"),
                    Check::type,
                    lacks("gRPC checks") + ", only http, tcp and script");
            refuse(check, Check::expose, "Consul Connect");
        });
    }

    private static void task(Place<TaskSpec> at) {
        refuse(at, TaskSpec::vault, "Vault");
        refuse(at, TaskSpec::secrets, "secret blocks");
        refuse(at, TaskSpec::csiPlugin, "CSI plugins");

        refuse(at, TaskSpec::schedule, "task schedules");
        refuse(at, TaskSpec::kind, "Consul Connect task kinds");
        at.each(TaskSpec::services, UnsupportedFeatures::service);
        at.block(TaskSpec::resources, resources -> {
            refuse(resources, Resources::devices, "devices");
            resources.block(
                    Resources::numa,
                    numa -> numa.require(
                            numa.value().affinity().equals("none"),
                            Resources.Numa::affinity,
                            lacks("NUMA-aware placement")));
        });
    }

    private static <R extends Record> void refuse(Place<R> at, Accessor<R, ?> field, String feature) {
        at.require(!at.isSet(field), field, lacks(feature));
    }

    private static String lacks(String feature) {
        return "Muster does not support " + feature;
    }
}
