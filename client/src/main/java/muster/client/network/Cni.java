package muster.client.network;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import muster.client.os.Program;

/** Runs the plugins of a network configuration list, as the CNI specification asks of a runtime. */
record Cni(List<Path> folders) {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String INTERFACE = "eth0";

    private static final Duration LIMIT = Duration.ofMinutes(1);

    /**
     * One allocation's place in one network. It is stored, since a removal must repeat what the addition said.
     *
     * @param list the configuration list, as JSON
     * @param portMappings likewise the argument of the capability of that name
     * @param result likewise what the last plugin answered; empty until then
     */
    record Attachment(String id, String list, String arguments, String portMappings, String result) {
        Attachment with(JsonNode answer) {
            return new Attachment(id, list, arguments, portMappings, answer.toString());
        }

        /** IPv4 if it has both kinds. Empty if it has none. */
        String address() throws IOException {
            List<String> all = JSON.readTree(result).path("ips").findValuesAsText("address").stream()
                    .map(prefix -> prefix.split("/", 2)[0])
                    .toList();
            return all.stream().filter(ip -> !ip.contains(":")).findFirst().orElse(all.isEmpty() ? "" : all.get(0));
        }
    }

    Optional<Path> find(String plugin) {
        return folders.stream()
                .map(folder -> folder.resolve(plugin))
                .filter(file -> !plugin.contains("/") && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    String searchPath() {
        return folders.stream().map(Path::toString).collect(Collectors.joining(":"));
    }

    /** Returns the attachment with its result. */
    Attachment add(Attachment attachment, Path namespace) throws IOException {
        JsonNode list = JSON.readTree(attachment.list());
        JsonNode result = MissingNode.getInstance();
        for (JsonNode plugin : list.path("plugins")) {
            result = call("ADD", attachment, namespace.toString(), input(attachment, list, plugin, result));
        }
        return attachment.with(result);
    }

    /**
     * Every plugin gets its turn, even if another fails.
     *
     * @param namespace empty if it is gone
     */
    void delete(Attachment attachment, String namespace) throws IOException {
        JsonNode list = JSON.readTree(attachment.list());
        JsonNode result = JSON.readTree(attachment.result());
        Optional<IOException> failure = Optional.empty();
        for (int index = list.path("plugins").size() - 1; index >= 0; index--) {
            try {
                call(
                        "DEL",
                        attachment,
                        namespace,
                        input(attachment, list, list.path("plugins").get(index), result));
            } catch (IOException e) {
                failure = Optional.of(e);
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    /** Brings up a namespace's loopback interface, which goes with the namespace. */
    void addLoopback(Attachment attachment, Path namespace) throws IOException {
        ObjectNode input = JSON.createObjectNode()
                .put("cniVersion", "0.4.0")
                .put("name", "loopback")
                .put("type", "loopback");
        call("ADD", attachment, namespace.toString(), input);
    }

    private static ObjectNode input(Attachment attachment, JsonNode list, JsonNode plugin, JsonNode previous)
            throws IOException {
        ObjectNode input = plugin.deepCopy();
        input.put("cniVersion", list.path("cniVersion").asText())
                .put("name", list.path("name").asText());
        input.remove("capabilities");
        if (plugin.at("/capabilities/portMappings").asBoolean()) {
            input.putObject("runtimeConfig").set("portMappings", JSON.readTree(attachment.portMappings()));
        }
        if (previous.isObject()) {
            input.set("prevResult", previous);
        }
        return input;
    }

    private JsonNode call(String command, Attachment attachment, String namespace, ObjectNode input)
            throws IOException {
        String type = input.path("type").asText();
        Path program =
                find(type).orElseThrow(() -> new IOException("no CNI plugin \"" + type + "\" is in " + searchPath()));
        ProcessBuilder plugin = new ProcessBuilder(program.toString());
        plugin.environment()
                .putAll(Map.of(
                        "CNI_COMMAND",
                        command,
                        "CNI_CONTAINERID",
                        attachment.id(),
                        "CNI_NETNS",
                        namespace,
                        "CNI_IFNAME",
                        type.equals("loopback") ? "lo" : INTERFACE,
                        "CNI_ARGS",
                        attachment.arguments(),
                        "CNI_PATH",
                        searchPath(),
                        "PATH",
                        searchPath() + ":" + System.getenv().getOrDefault("PATH", "/usr/bin:/bin")
                                + ":/usr/sbin:/sbin"));
        Program.Result result = Program.run(plugin, input.toString().getBytes(StandardCharsets.UTF_8), LIMIT);
        try {
            JsonNode answer = JSON.readTree(result.text());
            if (result.code() != 0) {
                String cause = answer.path("msg").asText("code " + result.code()) + " "
                        + answer.path("details").asText();
                throw new IOException("CNI plugin " + type + " failed: " + cause.strip());
            }
            return answer;
        } catch (JsonProcessingException e) {
            throw new IOException(
                    "CNI plugin " + type + " ended with code " + result.code() + ", and no answer in JSON", e);
        }
    }
}
