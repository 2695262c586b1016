package muster.protocol.spec.placement;

import java.util.List;
import muster.protocol.spec.field.Copyable;
import muster.protocol.spec.field.Field;
import muster.protocol.spec.network.Network;
import org.jspecify.annotations.Nullable;

/** CPU is in MHz and defaults to 100 unless whole cores are asked for. */
public record Resources(
        @Field(json = "CPU") int cpu,
        int cores,

        @Field(hcl = "memory", json = "MemoryMB", or = "300")
        int memoryMb,

        @Field(hcl = "memory_max", json = "MemoryMaxMB", unset = true)
        int memoryMaxMb,

        @Field(hcl = "disk", json = "DiskMB", unset = true) int diskMb,
        @Field(hcl = "network") List<Network> networks,
        @Field(hcl = "device") List<Device> devices,
        @Field(json = "NUMA") @Nullable Numa numa,

        @Field(hcl = "secrets", json = "SecretsMB", unset = true)
        int secretsMb,

        @Field(json = "IOPS", unset = true) int iops)
        implements Copyable<Resources> {

    public record Device(
            @Field(label = true) String name,
            @Field(or = "1") long count,
            @Field(hcl = "constraint") List<Constraint> constraints,
            @Field(hcl = "affinity") List<Affinity> affinities) {}

    public record Numa(@Field(or = "none") String affinity, List<String> devices) {}
}
