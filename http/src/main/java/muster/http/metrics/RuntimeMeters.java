package muster.http.metrics;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The JVM's own figures, under Nomad's names where it has one. */
final class RuntimeMeters {
    private RuntimeMeters() {}

    static void write(Meters meters) {
        Runtime runtime = Runtime.getRuntime();
        meters.gauge("nomad.runtime.alloc_bytes", (double) (runtime.totalMemory() - runtime.freeMemory()));
        meters.gauge("nomad.runtime.sys_bytes", (double) runtime.totalMemory());
        meters.gauge("nomad.runtime.max_bytes", (double) runtime.maxMemory());
        meters.gauge(
                "nomad.runtime.num_threads", ManagementFactory.getThreadMXBean().getThreadCount());
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        meters.gauge(
                "nomad.runtime.total_gc_runs",
                collectors.stream()
                        .mapToDouble(GarbageCollectorMXBean::getCollectionCount)
                        .sum());
        meters.gauge(
                "nomad.runtime.total_gc_pause_ns",
                1e6
                        * collectors.stream()
                                .mapToDouble(GarbageCollectorMXBean::getCollectionTime)
                                .sum());
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
            meters.gauge("nomad.runtime.open_files", (double) unix.getOpenFileDescriptorCount());
            meters.gauge("nomad.runtime.max_open_files", (double) unix.getMaxFileDescriptorCount());
        }
    }
}
