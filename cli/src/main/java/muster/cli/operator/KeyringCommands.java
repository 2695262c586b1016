package muster.cli.operator;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.ReadCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Span;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "keyring",
        description = "List, rotate and remove the keys that encrypt the journal.",
        subcommands = {KeyringCommands.ListKeys.class, KeyringCommands.Remove.class, KeyringCommands.Rotate.class})
final class KeyringCommands {
    private static final Route KEYRING = Route.of("operator", "keyring");

    record Key(String keyId, String state, long createTime, long publishTime) {}

    private KeyringCommands() {}

    private static String table(List<Key> keys, Report report) {
        return Table.of(keys)
                .column("Key", key -> report.id(key.keyId()))
                .column("State", Key::state)
                .column("Create Time", key -> Words.time(key.createTime()))
                .column("Publish Time", key -> key.publishTime() == 0 ? "<none>" : Words.time(key.publishTime()))
                .or("No keys");
    }

    @Command(
            name = "list",
            description = "List the keys, newest first.",
            footer = {"", "Example:", "  muster operator root keyring list"})
    static final class ListKeys extends ReadCommand {
        @Override
        protected void show(Api api, Report report) {
            present(
                    api.get(KEYRING.then("keys")),
                    report,
                    reply -> report.line(table(reply.asList(Key.class), report)));
        }
    }

    @Command(
            name = "rotate",
            description = "Make a new key. It is used once every server has it.",
            footer = {"", "Example:", "  muster operator root keyring rotate -now"})
    static final class Rotate extends ReadCommand {
        @Option(names = "-now", description = "Use it as soon as possible. This is the default.")
        boolean now;

        @Option(
                names = "-prepublish",
                paramLabel = "DURATION",
                description = "Hand it out now, and use it only after this long.")
        @Nullable
        String prepublish;

        @Option(
                names = "-full",
                description = "Allow the earlier keys to be removed, although the history of secrets needs them.")
        boolean full;

        @Override
        protected void show(Api api, Report report) {
            if (now && prepublish != null) {
                throw new CommandFailure("give -now or -prepublish, not both");
            }
            Long due = prepublish == null
                    ? null
                    : TimeUnit.SECONDS.toNanos(Instant.now()
                            .plus(Span.aboveZero("-prepublish", prepublish))
                            .getEpochSecond());
            present(
                    api.put(KEYRING.then("rotate").with("full", full).with("publish_time", due), Json.object()),
                    report,
                    reply -> report.line(table(List.of(Json.read(reply.json().path("Key"), Key.class)), report)));
        }
    }

    @Command(
            name = "remove",
            description = "Have every server destroy a key that is not active.",
            footer = {"", "Example:", "  muster operator root keyring remove KEY_ID"})
    static final class Remove extends ApiCommand {
        @Parameters(paramLabel = "KEY", description = "Its id, or the start of it.")
        String prefix = "";

        @Option(
                names = "-force",
                description = "Give up the history that it opens, and the identities that were signed in its time.")
        boolean force;

        @Override
        protected int run(Api api, Terminal terminal) {
            String id = Lookup.among(
                    "key's id",
                    prefix,
                    api.get(KEYRING.then("keys")).asList(Key.class).stream().map(Key::keyId));
            api.delete(KEYRING.then("key", id).with("force", force));
            terminal.out().println("Removed key " + id);
            return 0;
        }
    }
}
