package muster.http.metrics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.lang.ref.Reference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.http.edge.Body;
import muster.http.edge.Parameters;
import muster.http.edge.Reply;
import muster.http.edge.Route;
import muster.http.edge.Rule;
import muster.http.json.Json;
import muster.protocol.control.ControlPlane;
import muster.protocol.control.Reading;
import org.apache.pekko.http.javadsl.model.ContentTypes;

/** {@code /v1/metrics}. Each scrape fills a registry of its own from the present state, so no series can linger. */
public final class MetricsRoute {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final ControlPlane control;
    private final Consumer<Meters> ports;

    /** @param ports writes the figures of the HTTP server itself */
    public MetricsRoute(ControlPlane control, Consumer<Meters> ports) {
        this.control = control;
        this.ports = ports;
    }

    public Route route() {
        return Route.get("/v1/metrics", request -> scrape(request.parameters()).now())
                .taking("format")
                .pooled()
                .needs(Rule.OPEN);
    }

    private Reply scrape(Parameters parameters) {
        String format = parameters.text("format");
        if (!Set.of("", "json", "prometheus").contains(format)) {
            throw parameters.invalid("format", "json or prometheus");
        }
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        Meters meters = new Meters(registry);
        try {
            measure(meters);
            return format.equals("prometheus")
                    ? Reply.of(200, ContentTypes.parse(PROMETHEUS_TEXT), Body.utf8(registry.scrape()))
                    : Reply.json(json(registry));
        } finally {
            Reference.reachabilityFence(meters);
            registry.close();
        }
    }

    private void measure(Meters meters) {
        for (Reading reading : control.readings()) {
            if (reading.counter()) {
                meters.counter(reading.name(), reading.value());
            } else {
                meters.gauge(reading.name(), reading.value());
            }
        }
        RuntimeMeters.write(meters);
        ports.accept(meters);
        // Only the leader gives these, as in Nomad, so that a sum over servers counts each job once.
        if (control.status().leads()) {
            JobMeters.write(control.view(), meters);
        }
    }

    private static ObjectNode json(MeterRegistry registry) {
        ObjectNode json = Json.object().put("Timestamp", Instant.now().toString());
        Stream.of("Gauges", "Counters", "Samples", "Points").forEach(json::putArray);
        List<Meter> meters = new ArrayList<>(registry.getMeters());
        meters.sort(Comparator.comparing((Meter meter) -> meter.getId().getName())
                .thenComparing(meter -> meter.getId().getTags().toString()));
        for (Meter meter : meters) {
            double value = meter.measure().iterator().next().getValue();
            ObjectNode series = meter instanceof Gauge
                    ? json.withArrayProperty("Gauges").addObject().put("Value", value)
                    : json.withArrayProperty("Counters")
                            .addObject()
                            .put("Count", (long) value)
                            .put("Sum", value);
            ObjectNode labels = series.put("Name", meter.getId().getName()).putObject("Labels");
            meter.getId().getTags().forEach(tag -> labels.put(tag.getKey(), tag.getValue()));
        }
        return json;
    }
}
