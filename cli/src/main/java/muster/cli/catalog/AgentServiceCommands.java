package muster.cli.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.config.ConfigFiles;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.config.Keys;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.client.discovery.definition.ServiceDefinition;
import muster.protocol.spec.ConfigValue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "services",
        description = "Register and deregister services on an agent, as 'consul services' does.",
        subcommands = {AgentServiceCommands.Deregister.class, AgentServiceCommands.Register.class})
public final class AgentServiceCommands {
    private static final String FILES = "Files or folders with service blocks, as in an agent's configuration.";

    private static List<ConfigValue> definitionsIn(Configuration files) {
        return Stream.of(Keys.SERVICE, Keys.SERVICES)
                .flatMap(key -> files.written(key).stream())
                .toList();
    }

    private static Configuration read(List<Path> files, Terminal terminal) {
        Configuration read = ConfigReader.read(Configuration.EMPTY, List.of(), ConfigFiles.read(files, terminal::warn))
                .configuration();
        if (definitionsIn(read).isEmpty()) {
            throw new CommandFailure("the files define no service");
        }
        if (Stream.of(Keys.CHECK, Keys.CHECKS, Keys.WATCHES)
                .anyMatch(key -> !read.written(key).isEmpty())) {
            terminal.warn("watches, and checks outside a service, are left out");
        }
        return read;
    }

    private static List<ServiceDefinition> servicesIn(Configuration files) {
        return Stream.of(Keys.SERVICE, Keys.SERVICES)
                .flatMap(key -> files.get(key).stream())
                .toList();
    }

    private static JsonNode json(ConfigValue value) {
        if (value instanceof ConfigValue.Entries entries) {
            ObjectNode object = Json.object();
            entries.values().forEach((name, each) -> object.set(name, json(each)));
            return object;
        }
        if (value instanceof ConfigValue.Items items) {
            return Json.tree(
                    items.values().stream().map(AgentServiceCommands::json).toList());
        }
        return value instanceof ConfigValue.Text text
                ? Json.tree(text.value())
                : Json.parse(String.valueOf(value.asText()), "a value");
    }

    @Command(
            name = "register",
            description = "Register services. They last until they are deregistered, across restarts of the agent.",
            footer = {
                "",
                "Examples:",
                "  muster services register -name db -port 5432 -tag primary",
                "  muster services register db.hcl"
            })
    static final class Register extends ConsulCommand {
        @Parameters(paramLabel = "FILE", description = FILES)
        List<Path> files = new ArrayList<>();

        @Option(names = "-name", paramLabel = "NAME", description = "The service's name, in place of files.")
        String name = "";

        @Option(names = "-id", paramLabel = "ID", description = "Default: the name.")
        String id = "";

        @Option(
                names = "-address",
                paramLabel = "HOST",
                description = "Where the service is. Default: the agent's address.")
        String address = "";

        @Option(names = "-port", paramLabel = "N", description = "The service's port.")
        int port;

        @Option(names = "-tag", paramLabel = "TAG", description = "Repeatable.")
        List<String> tags = new ArrayList<>();

        @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "Repeatable.")
        Map<String, String> meta = new TreeMap<>();

        @Override
        protected void run(Api api, Terminal terminal) {
            boolean byFlags = !(name + id + address).isEmpty() || port != 0 || !tags.isEmpty() || !meta.isEmpty();
            if (files.isEmpty() ? name.isEmpty() : byFlags) {
                throw new CommandFailure("describe the service either in files, or with -name and the other flags");
            }
            if (byFlags) {
                ObjectNode service = Json.object()
                        .put("Name", name)
                        .put("ID", id.isEmpty() ? name : id)
                        .put("Address", address)
                        .put("Port", port);
                service.set("Tags", Json.tree(tags));
                register(api, name, service.set("Meta", Json.tree(meta)), terminal);
                return;
            }
            Configuration read = read(files, terminal);
            List<ServiceDefinition> services = servicesIn(read);
            List<ConfigValue> written = definitionsIn(read);
            for (int at = 0; at < services.size(); at++) {
                register(api, services.get(at).service().name(), json(written.get(at)), terminal);
            }
        }

        private static void register(Api api, String name, JsonNode service, Terminal terminal) {
            api.put(Route.of("agent", "service", "register"), service);
            terminal.out().println("Registered service: " + Words.printable(name));
        }
    }

    @Command(
            name = "deregister",
            description = "Deregister services from the agent that has them.",
            footer = {"", "Examples:", "  muster services deregister -id db", "  muster services deregister db.hcl"})
    static final class Deregister extends ConsulCommand {
        @Parameters(paramLabel = "FILE", description = FILES)
        List<Path> files = new ArrayList<>();

        @Option(names = "-id", paramLabel = "ID", description = "The service's id, in place of files.")
        String id = "";

        @Override
        protected void run(Api api, Terminal terminal) {
            if (files.isEmpty() == id.isEmpty()) {
                throw new CommandFailure("give either files or -id");
            }
            List<String> ids = files.isEmpty()
                    ? List.of(id)
                    : servicesIn(read(files, terminal)).stream()
                            .map(each -> each.service().id())
                            .toList();
            for (String each : ids) {
                api.put(Route.of("agent", "service", "deregister", each), Json.object());
                terminal.out().println("Deregistered service: " + Words.printable(each));
            }
        }
    }
}
