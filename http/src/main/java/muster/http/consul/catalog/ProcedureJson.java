package muster.http.consul.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import muster.http.json.Fields;
import muster.http.json.Json;
import muster.protocol.agent.CheckProcedure;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** The {@code Definition} of a check in the catalog. */
final class ProcedureJson {
    private ProcedureJson() {}

    /** Null if it says nothing. Go's library sends each duration a second time, as a number under another name. */
    static @Nullable CheckProcedure read(Fields body) {
        Stream.of("ScriptArgs", "Args")
                .forEach(field -> body.refuse(field, "scripts come only from an agent's own configuration"));
        Stream.of("H2PING", "OSService", "DockerContainerID", "AliasNode", "AliasService")
                .forEach(field -> body.refuse(field, "the catalog keeps HTTP, TCP, UDP and gRPC definitions"));
        Fields headers = body.objectOrEmpty("Header");
        PSortedMap<String, List<String>> byName = TreePMap.empty();
        for (String name : headers.names()) {
            byName = byName.plus(name, headers.texts(name));
        }
        CheckProcedure procedure = new CheckProcedure(
                duration(body, "Interval"),
                duration(body, "Timeout"),
                duration(body, "DeregisterCriticalServiceAfter"),
                new CheckProcedure.Http(body.text("HTTP"), body.text("Method"), byName, body.text("Body")),
                body.text("TCP"),
                body.text("UDP"),
                body.text("GRPC"),
                body.text("TLSServerName"),
                body.flag("TLSSkipVerify"));
        return procedure.equals(CheckProcedure.UNKNOWN) ? null : procedure;
    }

    private static Duration duration(Fields body, String name) {
        JsonNode given = body.get(name);
        Optional<Duration> duration = given != null && given.isTextual()
                ? Durations.parse(given.textValue().isEmpty() ? "0" : given.textValue())
                : Optional.of(Duration.ofNanos(body.number(name, 0)));
        return duration.filter(span -> !span.isNegative())
                .orElseThrow(() -> body.invalid(name, "a duration such as 10s"));
    }

    /** The type of check that it describes, or empty. */
    static String typeOf(@Nullable CheckProcedure procedure) {
        ObjectNode json = procedure == null ? Json.object() : write(procedure);
        return Stream.of("HTTP", "TCP", "UDP", "GRPC")
                .filter(json::has)
                .findFirst()
                .orElse("")
                .toLowerCase(Locale.ROOT);
    }

    /** What is empty is left out. */
    static ObjectNode write(CheckProcedure procedure) {
        ObjectNode json = Json.object()
                .put("Interval", text(procedure.interval()))
                .put("Timeout", text(procedure.timeout()))
                .put("DeregisterCriticalServiceAfter", text(procedure.deregisterAfter()))
                .put("HTTP", procedure.http().url())
                .put("Method", procedure.http().method())
                .put("Body", procedure.http().body())
                .put("TCP", procedure.tcp())
                .put("UDP", procedure.udp())
                .put("GRPC", procedure.grpc())
                .put("TLSServerName", procedure.tlsServerName())
                .put("TLSSkipVerify", procedure.tlsSkipVerify() ? Boolean.TRUE : null)
                .set("Header", Json.mapOrNull(procedure.http().headers(), Json::textsOrNull));
        json.properties()
                .removeIf(field ->
                        field.getValue().isNull() || "".equals(field.getValue().textValue()));
        return json;
    }

    private static String text(Duration duration) {
        return duration.isZero() ? "" : Durations.format(duration);
    }
}
