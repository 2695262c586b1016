package muster.cli.kv;

import java.nio.charset.StandardCharsets;
import muster.cli.api.Api;
import muster.cli.api.ConsulStateCommand;
import muster.cli.api.Reply;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = "Print a key's value, or list what is under a prefix.",
        footer = {
            "",
            "Examples:",
            "  muster kv get app/colour",
            "  muster kv get -recurse app/",
            "  muster kv get -at '2h ago' app/colour"
        })
final class KvGetCommand extends ConsulStateCommand {
    @Parameters(arity = "0..1", paramLabel = "KEY", description = "A key; with -recurse or -keys, a prefix.")
    String key = "";

    @Option(names = "-recurse", description = "Print KEY:VALUE for every key under the prefix.")
    boolean recurse;

    @Option(names = "-keys", description = "List only the names under the prefix, up to the next separator.")
    boolean keys;

    @Option(
            names = "-separator",
            paramLabel = "TEXT",
            description = "For -keys. Default: /. An empty one lists every level.")
    String separator = "/";

    @Option(names = "-detailed", description = "Also print flags, indexes and the session that holds it.")
    boolean detailed;

    @Option(names = "-base64", description = "Print values in Base64.")
    boolean base64;

    @Override
    protected void show(Api api, Report report) {
        if (keys) {
            Reply names =
                    KeyInfo.list(api, KeyInfo.route(key).with("keys", true).with("separator", separator));
            format.present(
                    names,
                    report,
                    reply -> reply.asList(String.class).forEach(name -> report.line(Words.printable(name))));
            return;
        }
        Reply found = recurse
                ? KeyInfo.list(api, KeyInfo.route(key).with("recurse", true))
                : api.find(KeyInfo.route(KeyInfo.requireKey(key)))
                        .orElseThrow(() -> new CommandFailure("no key exists at \"%s\"".formatted(key)));
        if (format.wantsJson()) {
            report.json(recurse ? found.json() : found.json().path(0));
            return;
        }
        String gap = "";
        for (KeyInfo entry : found.asList(KeyInfo.class)) {
            report.out().print(gap + lead(entry));
            report.out()
                    .writeBytes(
                            base64
                                    ? entry.value().getBytes(StandardCharsets.UTF_8)
                                    : KeyInfo.decode(entry.value(), "the value"));
            report.line("");
            gap = detailed ? "\n" : "";
        }
    }

    /** What comes before the value, which is printed byte for byte. */
    private String lead(KeyInfo entry) {
        if (!detailed) {
            return recurse ? Words.printable(entry.key()) + ":" : "";
        }
        return """
                CreateIndex      %d
                Flags            %d
                Key              %s
                LockIndex        %d
                ModifyIndex      %d
                Session          %s
                Value           \s""".formatted(
                        entry.createIndex(),
                        entry.flags(),
                        Words.printable(entry.key()),
                        entry.lockIndex(),
                        entry.modifyIndex(),
                        entry.session().isEmpty() ? "-" : entry.session());
    }
}
