package muster.client.driver.docker.engine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** Docker or Podman, through the Engine API on a local socket. Every method blocks. */
public final class Engine {
    /** For what an engine answers from memory. */
    public static final Duration BRIEF = Duration.ofSeconds(10);
    /** For what makes it copy or delete a container's files. */
    public static final Duration LONG = Duration.ofMinutes(5);

    // Minor versions of API 1. Nothing that is sent or read here differs between them.
    private static final int OLDEST = 40;
    private static final int PREFERRED = 44;

    public record Version(String release, String api, boolean podman) {}

    private interface Reader<T> {
        T read(Call answered) throws IOException;
    }

    private final List<Path> sockets;
    private volatile @Nullable Version known;

    /** Uses the first of the sockets that exists. */
    public Engine(List<Path> sockets) {
        this.sockets = sockets;
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** Throws if the engine does not answer. One that was away is asked what it is again: it may have been upgraded. */
    public Version check() throws IOException {
        try {
            exchange("", Request.get("_ping"), BRIEF, call -> call.body().read());
            return version();
        } catch (IOException e) {
            known = null;
            throw e;
        }
    }

    /** What the engine is, and the version of the API that was agreed with it. */
    public Version version() throws IOException {
        Version version = known;
        if (version == null) {
            JsonNode told = exchange("", Request.get("version"), BRIEF, Call::json);
            version = new Version(
                    told.path("Version").asText(),
                    "1."
                            + agree(
                                    told.path("MinAPIVersion").asText(),
                                    told.path("ApiVersion").asText()),
                    told.path("Components").findValuesAsText("Name").contains("Podman Engine"));
            known = version;
        }
        return version;
    }

    static int agree(String oldestOffered, String newestOffered) throws IOException {
        if (minor(newestOffered) < OLDEST) {
            throw new IOException("the container engine speaks API \"%s\", and 1.%d or later is needed"
                    .formatted(newestOffered, OLDEST));
        }
        return Math.max(minor(oldestOffered), Math.min(PREFERRED, minor(newestOffered)));
    }

    private static int minor(String version) {
        return version.matches("1\\.[0-9]{1,4}") ? Integer.parseInt(version.substring(2)) : 0;
    }

    private String prefix() throws IOException {
        return "/v" + version().api();
    }

    public JsonNode ask(Request request, Duration limit) throws IOException {
        return exchange(prefix(), request, limit, Call::json);
    }

    /** Empty if what the request names does not exist. */
    public Optional<JsonNode> find(Request request, Duration limit) throws IOException {
        try {
            return Optional.of(ask(request, limit));
        } catch (EngineRefusal e) {
            if (e.isAbsence()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public Optional<JsonNode> inspect(String container) throws IOException {
        return find(Request.get("containers", container, "json"), BRIEF);
    }

    /** Kills and removes it, with its anonymous volumes, if it exists. */
    public void remove(String container) throws IOException {
        find(Request.delete("containers", container).with("force", true).with("v", true), LONG);
    }

    /** Returns the id. A container that has the name already is left from an earlier run, and is removed. */
    public String create(String name, JsonNode description) throws IOException {
        if (inspect(name).isPresent()) {
            remove(name);
        }
        return ask(Request.post("containers", "create").with("name", name).json(description), LONG)
                .path("Id")
                .asText();
    }

    /** A call that is yet to be {@linkplain #send sent}, so that another thread can end it at any stage. */
    public Call newCall() throws IOException {
        return new Call(sockets.stream().filter(Files::exists).findFirst().orElse(sockets.get(0)));
    }

    /** For an answer that takes as long as it takes. */
    public Call send(Call call, Request request) throws IOException {
        call.send(prefix(), request);
        return call;
    }

    private <T> T exchange(String version, Request request, Duration limit, Reader<T> reader) throws IOException {
        CompletableFuture<Boolean> inTime = new CompletableFuture<>();
        Call call = newCall();
        try {
            var unused = inTime.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
                    .whenComplete((done, late) -> call.close());
            call.send(version, request);
            return reader.read(call);
        } catch (IOException e) {
            throw inTime.isCompletedExceptionally()
                    ? new IOException("the container engine did not answer within " + Durations.format(limit), e)
                    : e;
        } finally {
            inTime.complete(true);
            call.close();
        }
    }
}
