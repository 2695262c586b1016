package muster.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Verbatim;
import muster.hcl.source.HclException;
import muster.persistence.embedded.JournalStartException;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code muster} command: reads the words and flags, and runs the action they name. */
public final class Main {
    private static final String NO_COLOUR = "-no-color";
    private static final String FORCE_COLOUR = "-force-color";
    private static final int FILE_TYPE_BITS = 0xf000;
    private static final int PIPE = 0x1000;
    private static final int SOCKET = 0xc000;

    private Main() {}

    public static void main(String[] args) {
        Terminal terminal = Terminal.system();
        int code = run(terminal, List.of(args));
        if (code == 0 && terminal.out().checkError() && !outputIsPiped()) {
            terminal.err().println("Error: the output could not be written in full; is the disk full?");
            code = 1;
        }
        System.exit(code);
    }

    /** The reader of a pipe, such as {@code head}, may leave when it has seen enough. */
    private static boolean outputIsPiped() {
        try {
            int type = (Integer) Files.getAttribute(Path.of("/dev/stdout"), "unix:mode") & FILE_TYPE_BITS;
            return type == PIPE || type == SOCKET;
        } catch (IOException | UnsupportedOperationException unknown) {
            return false;
        }
    }

    public static int run(Terminal terminal, List<String> words) {
        List<String> args = respelled(words);
        try {
            ParseResult parsed = commandLine(args).parseArgs(args.toArray(String[]::new));
            return run(terminal, parsed, words);
        } catch (ParameterException e) {
            terminal.err().println("Error: " + e.getMessage());
            UnmatchedArgumentException.printSuggestions(e, terminal.err());
            terminal.err()
                    .printf(
                            "Run '%s -help' for usage.%n",
                            e.getCommandLine().getCommandSpec().qualifiedName());
            return e.getCommandLine().getCommandSpec().userObject() instanceof Action action ? action.failureCode() : 1;
        } finally {
            terminal.out().flush();
        }
    }

    private static int run(Terminal given, ParseResult parsed, List<String> words) {
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine chosen = path.get(path.size() - 1);
        Terminal terminal = given.with(given.screen().adjusted(given, has(path, NO_COLOUR), has(path, FORCE_COLOUR)));
        if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
            Help.print(chosen, terminal.out(), terminal.screen().colour());
            return 0;
        }
        if (!(chosen.getCommandSpec().userObject() instanceof Action action)) {
            Help.print(chosen, terminal.err(), false);
            return 1;
        }
        refuseFlagsBefore(chosen);
        if (action instanceof Verbatim verbatim) {
            verbatim.typed(words);
        }
        try {
            return action.run(terminal);
        } catch (CommandFailure | HclException | JournalStartException e) {
            terminal.out().flush();
            terminal.err().println("Error: " + e.getMessage());
            return action.failureCode();
        }
    }

    /** A group that is a command too would take them, and its subcommand would run without. */
    private static void refuseFlagsBefore(CommandLine chosen) {
        for (CommandLine group = chosen.getParent(); group != null; group = group.getParent()) {
            for (OptionSpec flag : group.getParseResult().matchedOptions()) {
                if (flag.scopeType() != ScopeType.INHERIT) {
                    throw new ParameterException(
                            chosen, "%s must come after \"%s\"".formatted(flag.longestName(), chosen.getCommandName()));
                }
            }
        }
    }

    private static boolean has(List<CommandLine> path, String flag) {
        return path.stream().anyMatch(command -> command.getParseResult().matchedOptionValue(flag, false));
    }

    static CommandLine commandLine(List<String> args) {
        CommandLine root = new CommandLine(new Commands());
        root.getCommandSpec()
                .addOption(OptionSpec.builder("-h", "-help")
                        .usageHelp(true)
                        .hidden(true)
                        .scopeType(ScopeType.INHERIT)
                        .build());
        for (String flag : List.of(NO_COLOUR, FORCE_COLOUR)) {
            root.getCommandSpec()
                    .addOption(OptionSpec.builder(flag)
                            .type(boolean.class)
                            .hidden(true)
                            .scopeType(ScopeType.INHERIT)
                            .build());
        }
        Commands.relevantTo(args).forEach(root::addSubcommand);
        return root.setPosixClusteredShortOptionsAllowed(false)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    /** Nomad's flags take one dash or two, and its first word may be a flag that stands for a command. */
    static List<String> respelled(List<String> words) {
        List<String> args = new ArrayList<>();
        boolean flagsEnded = false;
        for (String word : words) {
            flagsEnded |= word.equals("--");
            args.add(!flagsEnded && word.startsWith("--") ? word.substring(1) : word);
        }
        if (args.equals(List.of("-v")) || args.equals(List.of("-version"))) {
            return List.of("version");
        }
        if (!args.isEmpty() && args.get(0).equals("help")) {
            args.remove(0);
            args.add("-help");
        }
        if (!args.isEmpty()) {
            Commands.groupOf(args.get(0)).ifPresent(group -> args.add(0, group));
        }
        return args;
    }
}
