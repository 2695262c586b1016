package muster.client.driver;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import muster.client.os.Threads;
import muster.protocol.node.DriverInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The drivers of this client, and which of them work. One that is not allowed is never probed. */
public final class Drivers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Drivers.class);
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(5);

    private final Map<String, Driver> byName = new HashMap<>();
    private final Map<String, Driver.Finding> findings = new ConcurrentHashMap<>();
    private final ScheduledExecutorService prober =
            Executors.newSingleThreadScheduledExecutor(Threads.named("drivers"));

    public Drivers(List<Driver> built, Predicate<String> allowed) {
        for (Driver driver : built) {
            byName.put(driver.name(), driver);
            if (allowed.test(driver.name())) {
                probe(driver);
            } else {
                LOG.info("Driver {} is off: driver.allowlist or driver.denylist excludes it", driver.name());
            }
        }
    }

    /** Returns whether anything has changed. */
    private boolean probe(Driver driver) {
        Driver.Finding found = driver.probe();
        Driver.Finding before = findings.put(driver.name(), found);
        if (found.equals(before)) {
            return false;
        }
        if (!found.health().healthy()) {
            LOG.info("Driver {} is off: {}", driver.name(), found.health().description());
        } else if (before != null) {
            LOG.info("Driver {} is on", driver.name());
        }
        return true;
    }

    /** From now on, probes the drivers that need a service, and tells of each change. */
    public void watch(Runnable onChange) {
        long period = BETWEEN_PROBES.toMillis();
        for (Driver driver : byName.values()) {
            if (driver.needsService() && findings.containsKey(driver.name())) {
                Runnable again = () -> {
                    if (probe(driver)) {
                        onChange.run();
                    }
                };
                var unused = prober.scheduleWithFixedDelay(again, period, period, TimeUnit.MILLISECONDS);
            }
        }
    }

    public SortedMap<String, DriverInfo> health() {
        SortedMap<String, DriverInfo> health = new TreeMap<>();
        findings.forEach((name, found) -> health.put(name, found.health()));
        return health;
    }

    /** The node attributes of the drivers that work. */
    public SortedMap<String, String> attributes() {
        SortedMap<String, String> attributes = new TreeMap<>();
        findings.forEach((name, found) -> {
            if (found.health().healthy()) {
                attributes.put("driver." + name, "1");
                attributes.putAll(found.attributes());
            }
        });
        return attributes;
    }

    public Collection<Driver> all() {
        return byName.values();
    }

    /** The driver that may start tasks. One whose service is away may try, since it may be back. */
    public Driver usable(String name) {
        Driver.Finding found = findings.get(name);
        Driver driver = named(name);
        if (found == null || !(found.health().healthy() || driver.needsService())) {
            throw new IllegalArgumentException("driver \"" + name + "\" is off on this node: "
                    + (found == null ? "it is not allowed" : found.health().description()));
        }
        return driver;
    }

    /** A driver that was turned off still finds the tasks it began. */
    public Driver named(String name) {
        Driver driver = byName.get(name);
        if (driver == null) {
            throw new IllegalArgumentException("this node has no driver \"" + name + "\"");
        }
        return driver;
    }

    @Override
    public void close() {
        prober.shutdownNow();
    }
}
