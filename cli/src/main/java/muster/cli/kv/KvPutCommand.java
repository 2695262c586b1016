package muster.cli.kv;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Verbatim;
import muster.cli.terminal.Words;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "put",
        description = "Write a key.",
        footer = {
            "",
            "Examples:",
            "  muster kv put app/colour red",
            "  muster kv put -cas -modify-index 812 app/config @config.json"
        })
final class KvPutCommand extends ConsulCommand implements Verbatim {
    @Parameters(index = "0", paramLabel = "KEY", description = "The key. Flags go before it.")
    String typedKey = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "DATA",
            description = "The value, an @FILE, or - for standard input.")
    String data = "";

    @Option(names = "-base64", description = "The value is given in Base64.")
    boolean base64;

    @Option(names = "-flags", paramLabel = "N", description = "A number of 64 bits that is stored beside the value.")
    @Nullable
    BigInteger flags;

    @Mixin
    CasFlags cas = new CasFlags();

    @Option(names = "-acquire", description = "Also take the key's lock for -session.")
    boolean acquire;

    @Option(names = "-release", description = "Also give up that lock.")
    boolean release;

    @Option(names = "-session", paramLabel = "ID", description = "The session, for -acquire and -release.")
    String session = "";

    /** A value may start with dashes. */
    @Spec
    void endFlagsAtTheKey(CommandSpec spec) {
        spec.parser().stopAtPositional(true);
    }

    @Override
    public void typed(List<String> words) {
        data = data.isEmpty() ? "" : words.get(words.size() - 1);
    }

    @Override
    protected void run(Api api, Terminal terminal) {
        String key = KeyInfo.requireKey(typedKey);
        if ((acquire && release) || (acquire || release) == session.isEmpty()) {
            throw new CommandFailure("-session goes with one of -acquire and -release");
        }
        Route route = cas.guard(KeyInfo.route(key)).with("flags", flags).with(acquire ? "acquire" : "release", session);
        byte[] given = KeyInfo.data(data, terminal);
        byte[] value = base64 ? KeyInfo.decode(new String(given, StandardCharsets.UTF_8), "the value") : given;
        if (!api.put(route, value).json().asBoolean()) {
            String why = acquire
                    ? "its lock is not free"
                    : release ? "the session does not hold it" : "its modify index is not " + cas.index;
            throw new CommandFailure("did not write \"%s\": %s".formatted(key, why));
        }
        String done = acquire ? "Lock acquired on" : release ? "Lock released on" : "Data written to";
        terminal.out().printf("Success! %s: %s%n", done, Words.printable(key));
    }
}
