package muster.client.driver.docker.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import muster.client.driver.docker.engine.Engine;
import muster.client.os.Program;
import muster.protocol.spec.driver.ConfigBlock;

/**
 * Finds the login for an image's registry: in the task, else in the client's file, else from its credential helper.
 *
 * @param file a Docker {@code config.json}, or empty. It is read at each pull, since logins rotate.
 * @param helper what follows {@code docker-credential-} in a program's name, or empty
 */
public record Logins(String file, String helper) {
    public static final Logins NONE = new Logins("", "");

    private static final String HUB_ADDRESS = "https://index.docker.io/v1/";
    private static final Duration HELPER_LIMIT = Duration.ofSeconds(30);

    /** The value of the header {@code X-Registry-Auth}. */
    Optional<String> header(ImageName image, ConfigBlock given) throws IOException {
        return find(image.registry(), given)
                .map(login ->
                        Base64.getUrlEncoder().encodeToString(login.toString().getBytes(UTF_8)));
    }

    private Optional<ObjectNode> find(String registry, ConfigBlock given) throws IOException {
        if (!given.text("username").isEmpty() || !given.text("password").isEmpty()) {
            return Optional.of(login(
                    given.text("server_address", addressOf(registry)), given.text("username"), given.text("password")));
        }
        Optional<ObjectNode> stored = file.isEmpty() ? Optional.empty() : fromFile(registry);
        return stored.isPresent() || helper.isEmpty() ? stored : fromHelper(helper, registry);
    }

    private Optional<ObjectNode> fromFile(String registry) throws IOException {
        if (!Files.isReadable(Path.of(file))) {
            throw new IOException("cannot read the client's auth.config, " + file);
        }
        JsonNode config = parse(Files.readAllBytes(Path.of(file)), file);
        String named = entry(config.path("credHelpers"), registry)
                .orElse(config.path("credsStore"))
                .asText();
        Optional<ObjectNode> helped = named.isEmpty() ? Optional.empty() : fromHelper(named, registry);
        Optional<JsonNode> entry = entry(config.path("auths"), registry).filter(found -> !found.isEmpty());
        return helped.isPresent() || entry.isEmpty() ? helped : Optional.of(stored(entry.get(), registry));
    }

    private ObjectNode stored(JsonNode entry, String registry) throws IOException {
        String[] pair = {entry.path("username").asText(), entry.path("password").asText()};
        if (!entry.path("auth").asText().isEmpty()) {
            try {
                pair = new String(Base64.getDecoder().decode(entry.path("auth").asText()), UTF_8).split(":", 2);
            } catch (IllegalArgumentException e) {
                throw new IOException("in " + file + ", the auth of " + registry + " is not base64", e);
            }
        }
        return login(addressOf(registry), pair[0], pair.length < 2 ? "" : pair[1])
                .put("identitytoken", entry.path("identitytoken").asText());
    }

    private static Optional<JsonNode> entry(JsonNode byAddress, String registry) {
        return byAddress.properties().stream()
                .filter(entry -> ImageName.registryAt(entry.getKey()).equals(registry))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static Optional<ObjectNode> fromHelper(String name, String registry) throws IOException {
        String program = "docker-credential-" + name;
        String address = addressOf(registry);
        Program.Result result = Program.run(new ProcessBuilder(program, "get"), address.getBytes(UTF_8), HELPER_LIMIT);
        if (result.code() != 0) {
            if (result.text().contains("credentials not found")) {
                return Optional.empty();
            }
            throw new IOException(program + " ended with code " + result.code() + " for " + registry);
        }
        JsonNode answer = parse(result.output().toArray(), "the answer of " + program);
        String user = answer.path("Username").asText();
        String secret = answer.path("Secret").asText();
        return Optional.of(
                user.equals("<token>")
                        ? login(address, "", "").put("identitytoken", secret)
                        : login(address, user, secret));
    }

    /** A parser's message may quote the text, which holds passwords. */
    @SuppressWarnings("UnusedException")
    private static JsonNode parse(byte[] json, String what) throws IOException {
        try {
            return new ObjectMapper().readTree(json);
        } catch (JsonProcessingException e) {
            throw new IOException(what + " is not JSON");
        }
    }

    private static String addressOf(String registry) {
        return registry.equals(ImageName.HUB) ? HUB_ADDRESS : registry;
    }

    private static ObjectNode login(String address, String user, String password) {
        return Engine.object()
                .put("serveraddress", address)
                .put("username", user)
                .put("password", password);
    }
}
