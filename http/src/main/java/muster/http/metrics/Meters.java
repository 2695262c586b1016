package muster.http.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;

/** Writes the values of one moment into a registry. Tags alternate between name and value. */
public final class Meters {
    private final MeterRegistry registry;
    /** Micrometer holds what a counter reads only weakly. */
    private final List<Double> counted = new ArrayList<>();

    Meters(MeterRegistry registry) {
        this.registry = registry;
    }

    public void gauge(String name, double value, String... tags) {
        Gauge.builder(name, () -> value).tags(tags).register(registry);
    }

    public void counter(String name, double value, String... tags) {
        int position = counted.size();
        counted.add(value);
        FunctionCounter.builder(name, counted, values -> values.get(position))
                .tags(tags)
                .register(registry);
    }
}
