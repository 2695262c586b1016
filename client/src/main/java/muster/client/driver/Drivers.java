package muster.client.driver;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import muster.protocol.node.DriverInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The drivers that this client may use, each probed once. One that is not allowed is never probed. */
public final class Drivers {
    private static final Logger LOG = LoggerFactory.getLogger(Drivers.class);

    private final Map<String, Driver> byName = new HashMap<>();
    private final SortedMap<String, DriverInfo> health = new TreeMap<>();

    public Drivers(List<Driver> built, Predicate<String> allowed) {
        for (Driver driver : built) {
            byName.put(driver.name(), driver);
            if (allowed.test(driver.name())) {
                DriverInfo found = driver.probe();
                health.put(driver.name(), found);
                if (!found.healthy()) {
                    LOG.info("Driver {} is off: {}", driver.name(), found.description());
                }
            } else {
                LOG.info("Driver {} is off: driver.allowlist or driver.denylist excludes it", driver.name());
            }
        }
    }

    public SortedMap<String, DriverInfo> health() {
        return Collections.unmodifiableSortedMap(health);
    }

    public Collection<Driver> all() {
        return byName.values();
    }

    /** The driver that may start tasks. */
    public Driver usable(String name) {
        DriverInfo found = health.get(name);
        Driver driver = named(name);
        if (found == null || !found.healthy()) {
            throw new IllegalArgumentException("driver \"" + name + "\" is off on this node: "
                    + (found == null ? "it is not allowed" : found.description()));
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
}
