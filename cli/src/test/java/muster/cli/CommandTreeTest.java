package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.cli.terminal.Action;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** What holds for every command, so that a new one cannot forget it. */
class CommandTreeTest {
    private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+");
    private static final Pattern CALL = Pattern.compile("muster ((?:'[^']*'|\"[^\"]*\"|[^|<>)#'\"])+)");
    private static final Set<String> READS =
            Set.of("get", "get-config", "history", "info", "inspect", "list", "members", "read", "status");

    /** They describe a process or a file, and not what the journal holds. */
    private static final Set<String> WITHOUT_A_PAST = Set.of(
            "members",
            "server members",
            "node meta read",
            "operator snapshot inspect",
            "operator autopilot get-config",
            "operator root keyring list");

    private static List<CommandSpec> commands() {
        return withDescendants(Main.commandLine(List.of())).toList();
    }

    private static Stream<CommandSpec> withDescendants(CommandLine command) {
        return Stream.concat(
                Stream.of(command.getCommandSpec()),
                command.getSubcommands().values().stream().flatMap(CommandTreeTest::withDescendants));
    }

    private static String nameOf(CommandSpec command) {
        return command.qualifiedName().replaceFirst("muster ", "");
    }

    private static List<List<String>> examplesOf(CommandSpec command) {
        return Stream.of(command.usageMessage().footer())
                .filter(line -> line.startsWith("  "))
                .flatMap(line -> callsIn(line.replace("%%", "%")))
                .toList();
    }

    /** The arguments of each {@code muster} in a line for a shell. */
    static Stream<List<String>> callsIn(String line) {
        return CALL.matcher(line)
                .results()
                .map(call -> WORD.matcher(call.group(1))
                        .results()
                        .map(word -> word.group().replaceAll("['\"]", ""))
                        .toList());
    }

    @Test
    void everyCommandHasADescriptionAndAnExample() {
        assertThat(commands().stream()
                        .filter(command -> command.usageMessage().description().length == 0
                                || (command.userObject() instanceof Action
                                        && examplesOf(command).isEmpty()))
                        .map(CommandTreeTest::nameOf))
                .isEmpty();
    }

    @Test
    void everyExampleIsUnderstood() {
        List<List<String>> examples = commands().stream()
                .flatMap(command -> examplesOf(command).stream())
                .toList();

        assertThat(examples).isNotEmpty().allSatisfy(example -> {
            List<String> words = Main.respelled(example);
            List<CommandLine> path = Main.commandLine(words)
                    .parseArgs(words.toArray(String[]::new))
                    .asCommandLineList();
            assertThat(path.get(path.size() - 1).getCommandSpec().userObject()).isInstanceOf(Action.class);
        });
    }

    @Test
    void everyFlagIsExplained() {
        assertThat(commands().stream()
                        .flatMap(command -> command.args().stream()
                                .filter(argument -> !argument.hidden() && argument.description().length == 0)
                                .map(argument -> nameOf(command) + ": " + argument)))
                .isEmpty();
    }

    @Test
    void everyReadTakesJsonAndAMoment() {
        List<CommandSpec> reads = commands().stream()
                .filter(command -> READS.contains(command.name()))
                .toList();

        assertThat(reads.stream()
                        .filter(read -> read.findOption("-json") == null)
                        .map(CommandTreeTest::nameOf))
                .isEmpty();
        assertThat(reads.stream().filter(read -> read.findOption("-at") == null).map(CommandTreeTest::nameOf))
                .containsExactlyInAnyOrderElementsOf(WITHOUT_A_PAST);
    }

    @Test
    void aCommandLoadsNoOther() {
        assertThat(withDescendants(Main.commandLine(List.of("node", "pool", "list", "-json")))
                        .map(CommandSpec::name))
                .containsExactly("muster", "node", "pool", "list");
    }
}
