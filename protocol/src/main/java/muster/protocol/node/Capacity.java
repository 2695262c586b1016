package muster.protocol.node;

import org.jspecify.annotations.Nullable;

/** Amounts of what a node has and an allocation takes. */
public record Capacity(long cpuMhz, long memoryMb, long diskMb) {
    public static final Capacity NONE = new Capacity(0, 0, 0);

    public Capacity plus(Capacity other) {
        return new Capacity(cpuMhz + other.cpuMhz, memoryMb + other.memoryMb, diskMb + other.diskMb);
    }

    public Capacity minus(Capacity other) {
        return new Capacity(cpuMhz - other.cpuMhz, memoryMb - other.memoryMb, diskMb - other.diskMb);
    }

    /** The first dimension in which {@code wanted} exceeds these amounts, as Nomad names it, or null if it fits. */
    public @Nullable String lacking(Capacity wanted) {
        if (wanted.cpuMhz > cpuMhz) {
            return "cpu";
        }
        if (wanted.memoryMb > memoryMb) {
            return "memory";
        }
        return wanted.diskMb > diskMb ? "disk" : null;
    }

    public String describe() {
        return "%d MHz, %d MB of memory and %d MB of disk".formatted(cpuMhz, memoryMb, diskMb);
    }
}
