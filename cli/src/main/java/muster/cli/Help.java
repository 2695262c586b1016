package muster.cli;

import java.io.PrintStream;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import muster.cli.api.ApiFlags;
import muster.cli.api.ConsulCommand;
import muster.cli.api.ConsulFlags;
import muster.cli.api.TlsFlags;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** A command's help, with the flags that nearly all commands share set apart from its own. */
final class Help {
    private static final int WIDTH = 110;
    private static final Set<Class<?>> SHARED =
            Set.of(ApiFlags.class, ConsulFlags.class, ConsulCommand.class, TlsFlags.class);

    private Help() {}

    static void print(CommandLine command, PrintStream out, boolean colour) {
        command.setUsageHelpLongOptionsMaxWidth(34).setUsageHelpWidth(WIDTH);
        command.getCommandSpec().usageMessage().abbreviateSynopsis(true);
        command.getHelpSectionMap().put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST, Help::flags);
        command.usage(out, colour ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF);
    }

    private static String flags(CommandLine.Help help) {
        List<OptionSpec> visible = help.commandSpec().options().stream()
                .filter(option -> !option.hidden())
                .toList();
        List<OptionSpec> shared = visible.stream().filter(Help::isShared).toList();
        return help.optionListExcludingGroups(
                        visible.stream().filter(option -> !isShared(option)).toList())
                + (shared.isEmpty() ? "" : "\nTo reach the agent:\n" + help.optionListExcludingGroups(shared));
    }

    private static boolean isShared(OptionSpec option) {
        return option.userObject() instanceof Field field && SHARED.contains(field.getDeclaringClass());
    }
}
