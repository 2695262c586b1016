package muster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.ConsulCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.model.NodeInfo;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What may come next on a command line: commands and flags from their declarations, and ids from the agent. */
final class Completions {
    /** A shell is frozen while it waits. */
    private static final long PATIENCE_SECONDS = 5;

    /** The context of the API's search for each label of an argument. */
    private static final Map<String, String> CONTEXTS = Map.of(
            "JOB",
            "jobs",
            "ALLOCATION",
            "allocs",
            "NODE",
            "nodes",
            "DEPLOYMENT",
            "deployment",
            "EVALUATION",
            "evals",
            "POOL",
            "node_pools");

    private Completions() {}

    static List<String> of(String line, Terminal terminal) {
        List<String> words = List.of(line.stripLeading().split("\\s+", -1));
        if (words.size() < 2) {
            return List.of();
        }
        String partial = words.get(words.size() - 1);
        List<String> before = Main.respelled(words.subList(1, words.size() - 1));
        Stream<String> candidates = before.isEmpty() ? Commands.firstWords() : after(before, partial, terminal);
        return candidates
                .filter(word -> word.startsWith(partial) && word.equals(Words.printable(word)))
                .distinct()
                .sorted()
                .toList();
    }

    private static Stream<String> after(List<String> before, String partial, Terminal terminal) {
        CommandLine root = Main.commandLine(before);
        tolerateMistakes(root);
        List<CommandLine> path = root.parseArgs(before.toArray(String[]::new)).asCommandLineList();
        CommandLine chosen = path.get(path.size() - 1);
        CommandSpec spec = chosen.getCommandSpec();
        String last = before.get(before.size() - 1);
        OptionSpec awaited = last.startsWith("-") ? spec.optionsMap().get(last) : null;
        if (awaited != null && awaited.arity().min() > 0) {
            return values(spec, awaited, partial, terminal);
        }
        if (partial.startsWith("-")) {
            String[] flag = partial.split("=", 2);
            OptionSpec option = spec.optionsMap().get(flag[0]);
            return flag.length == 2 && option != null
                    ? values(spec, option, flag[1], terminal).map(value -> flag[0] + "=" + value)
                    : spec.options().stream().filter(each -> !each.hidden()).flatMap(each -> Stream.of(each.names()));
        }
        int position = chosen.getParseResult().matchedPositionals().size();
        return Stream.concat(
                chosen.getSubcommands().keySet().stream(),
                spec.positionalParameters().stream()
                        .filter(each -> each.index().min() <= position
                                && position <= each.index().max())
                        .flatMap(each -> values(spec, each, partial, terminal)));
    }

    private static void tolerateMistakes(CommandLine command) {
        command.getCommandSpec().parser().collectErrors(true);
        command.getSubcommands().values().forEach(Completions::tolerateMistakes);
    }

    private static Stream<String> values(CommandSpec spec, ArgSpec argument, String prefix, Terminal terminal) {
        if (argument.type().isEnum()) {
            return Stream.of(argument.type().getEnumConstants())
                    .map(each -> each.toString().toLowerCase(Locale.ROOT));
        }
        boolean byJob = spec.findOption("-job") != null
                && Boolean.TRUE.equals(spec.findOption("-job").getValue());
        String label = byJob && argument.paramLabel().equals("ALLOCATION") ? "JOB" : argument.paramLabel();
        return CompletableFuture.supplyAsync(() -> fromAgent(spec, label, prefix, terminal))
                .exceptionally(failure -> Stream.empty())
                .completeOnTimeout(Stream.empty(), PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    private static Stream<String> fromAgent(CommandSpec spec, String label, String prefix, Terminal terminal) {
        if (spec.userObject() instanceof ConsulCommand command) {
            return switch (label) {
                case "KEY", "PREFIX" ->
                    command
                            .connect(terminal)
                            .get(Route.of("kv", prefix).with("keys", true).with("separator", "/"))
                            .asList(String.class)
                            .stream();
                case "SERVICE" ->
                    command.connect(terminal)
                            .get(Route.of("catalog", "services"))
                            .json()
                            .propertyStream()
                            .map(Map.Entry::getKey);
                default -> Stream.empty();
            };
        }
        boolean ofVariables = spec.qualifiedName().startsWith("muster var ")
                && Set.of("PATH", "PREFIX").contains(label);
        String context = ofVariables
                ? "vars"
                : label.equals("ID") && spec.parent().parent() == null ? "all" : CONTEXTS.get(label);
        if (context == null || !(spec.userObject() instanceof ApiCommand command)) {
            return Stream.empty();
        }
        Api api = command.connect(terminal);
        if (context.equals("nodes")) {
            return api.get(Route.of("nodes")).asList(NodeInfo.class).stream()
                    .flatMap(node -> prefix.isEmpty() ? Stream.of(node.name()) : Stream.of(node.name(), node.id()));
        }
        JsonNode found = api.put(
                        Route.of("search"),
                        Json.object().put("Context", context).put("Prefix", prefix))
                .json();
        // A shell would take what the first few have in common for what all have.
        Stream<String> guard = found.path("Truncations").valueStream().anyMatch(JsonNode::asBoolean)
                ? Stream.of(prefix + "...")
                : Stream.empty();
        return Stream.concat(
                guard,
                found.path("Matches")
                        .propertyStream()
                        .filter(kind -> !context.equals("all") || CONTEXTS.containsValue(kind.getKey()))
                        .flatMap(kind -> kind.getValue().valueStream())
                        .map(JsonNode::asText));
    }
}
