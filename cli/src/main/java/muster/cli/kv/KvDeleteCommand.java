package muster.cli.kv;

import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "delete",
        description = "Delete a key, or all under a prefix. 'audit key' still lists their earlier values.",
        footer = {"", "Examples:", "  muster kv delete app/colour", "  muster kv delete -recurse app/"})
final class KvDeleteCommand extends ConsulCommand {
    @Parameters(paramLabel = "KEY", description = "A key; with -recurse, a prefix, where / is everything.")
    String typedKey = "";

    @Option(names = "-recurse", description = "Delete every key that starts so.")
    boolean recurse;

    @Mixin
    CasFlags cas = new CasFlags();

    @Override
    protected void run(Api api, Terminal terminal) {
        if (recurse && cas.checked) {
            throw new CommandFailure("give -recurse or -cas, not both");
        }
        // An empty prefix is more often an unset shell variable than a wish to delete everything.
        if (recurse && typedKey.isEmpty()) {
            throw new CommandFailure("the prefix is empty; to delete every key, give /");
        }
        String key = recurse ? KeyInfo.keyOf(typedKey) : KeyInfo.requireKey(typedKey);
        if (!api.delete(cas.guard(KeyInfo.route(key)).with("recurse", recurse ? "true" : ""))
                .json()
                .asBoolean()) {
            throw new CommandFailure("did not delete \"%s\": its modify index is not %d".formatted(key, cas.index));
        }
        terminal.out().printf("Success! Deleted %s: %s%n", recurse ? "keys with prefix" : "key", Words.printable(key));
    }
}
