package muster.cli.kv;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import muster.cli.api.Api;
import muster.cli.api.ConsulCommand;
import muster.cli.api.ConsulStateCommand;
import muster.cli.api.Json;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.protocol.schema.Bytes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Moves trees of keys in and out, in the format of {@code consul kv export}. */
final class KvArchives {
    private KvArchives() {}

    /** @param value in Base64 */
    record Archived(String key, BigInteger flags, String value) {}

    @Command(
            name = "export",
            description = "Print the keys under a prefix as JSON that 'kv import' takes.",
            footer = {
                "",
                "Examples:",
                "  muster kv export app/ > app.json",
                "  muster kv export -at '1h ago' app/ | muster kv import -"
            })
    static final class Export extends ConsulStateCommand {
        @Parameters(arity = "0..1", paramLabel = "PREFIX", description = "Default: everything.")
        String prefix = "";

        @Override
        protected void show(Api api, Report report) {
            report.json(Json.tree(KeyInfo.list(api, KeyInfo.route(prefix).with("recurse", true))
                    .asList(Archived.class)));
        }
    }

    @Command(
            name = "import",
            description = "Write the keys of an export, one by one. Other keys stay.",
            footer = {"", "Example:", "  muster kv import -prefix staging/ @app.json"})
    static final class Import extends ConsulCommand {
        private static final int MOST_BYTES = 1 << 30;

        @Parameters(paramLabel = "DATA", description = "The JSON, an @FILE, or - for standard input. At most 1 GiB.")
        String data = "";

        @Option(names = "-prefix", paramLabel = "FOLDER", description = "Put the keys under this folder.")
        String prefix = "";

        private record Write(String key, String flags, Bytes value) {}

        @Override
        protected void run(Api api, Terminal terminal) {
            JsonNode entries = Json.parse(
                    data.equals("-") || data.startsWith("@")
                            ? InputFiles.bytes(data.replaceFirst("^@", ""), terminal, MOST_BYTES)
                            : data.getBytes(StandardCharsets.UTF_8),
                    "the data");
            if (!entries.isArray()) {
                throw new CommandFailure("the data must be a JSON list, as 'kv export' prints it");
            }
            // All are read first, so that a mistake in the last leaves nothing half imported.
            for (Write write : entries.valueStream().map(this::checked).toList()) {
                api.put(
                        KeyInfo.route(write.key()).with("flags", write.flags()),
                        write.value().toArray());
                terminal.out().println("Imported: " + Words.printable(write.key()));
            }
        }

        private Write checked(JsonNode entry) {
            String key = KeyInfo.keyOf(entry.path("key").asText(""));
            String flags = entry.path("flags").asText("0").replaceFirst("^$", "0");
            if (key.isEmpty() || !flags.matches("\\d+") || new BigInteger(flags).bitLength() > Long.SIZE) {
                throw new CommandFailure(
                        "each entry needs a \"key\", and \"flags\" from 0 to 2^64-1 if any; see \"%s\"".formatted(key));
            }
            String folder = prefix.isEmpty() || prefix.endsWith("/") ? prefix : prefix + "/";
            return new Write(
                    folder + key,
                    flags,
                    Bytes.copyOf(KeyInfo.decode(entry.path("value").asText(""), "the value of \"" + key + "\"")));
        }
    }
}
