package muster.cli.variable;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "put",
        description = "Create a variable, or replace one given -check-index or -force.",
        footer = {
            "",
            "Examples:",
            "  muster var put app/db user=web password=@password.txt",
            "  muster var get -json app/db | muster var put - user=admin"
        })
final class VarPutCommand extends ApiCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "WORD",
            description = {
                "The path, a file with Path and Items (@FILE, or - for standard input), or both; then items.",
                "An item is KEY=VALUE, KEY=@FILE or KEY=-. Write \\@ for a value that starts with @."
            })
    List<String> words = new ArrayList<>();

    @Option(names = "-check-index", paramLabel = "N", description = "Only if its modify index is still N.")
    @Nullable
    Long checkIndex;

    @Option(names = "-force", description = "Replace it whatever its index.")
    boolean force;

    /** The file's first character already tells. */
    @Option(names = "-in", hidden = true)
    String inputFormat = "";

    @Mixin
    OutputFlags output = new OutputFlags();

    @Override
    protected int run(Api anywhere, Terminal terminal) {
        Deque<String> rest = new ArrayDeque<>(words);
        String named = isFile(rest.getFirst()) ? "" : rest.removeFirst();
        VariableFile file = !rest.isEmpty() && isFile(rest.getFirst())
                ? VariableFile.read(InputFiles.source(fileName(rest.removeFirst()), terminal))
                : VariableFile.NONE;
        String path = named.isEmpty() ? file.path() : named;
        SortedMap<String, String> items = new TreeMap<>(file.items());
        rest.forEach(word -> addItem(word, items, terminal));
        if (items.isEmpty()) {
            throw new CommandFailure("a variable needs a path and at least one KEY=VALUE");
        }
        String namespace = namespaceFlag().orElse(file.namespace());
        boolean readHere = path.equals(file.path())
                && (file.namespace().isEmpty() || file.namespace().equals(namespace));
        long readAt = readHere ? file.modifyIndex() : 0;
        Route route = VariableInfo.route(path).with("cas", force ? null : requireNonNullElse(checkIndex, readAt));
        ObjectNode request = Json.object().set("Items", Json.tree(items));
        Api api = anywhere.in(namespace);
        output.print(VariableInfo.checked(path, () -> api.put(route, request)).json(), terminal);
        return 0;
    }

    private static boolean isFile(String word) {
        return word.equals("-") || word.startsWith("@");
    }

    private static String fileName(String word) {
        return word.startsWith("@") ? word.substring(1) : word;
    }

    private static void addItem(String word, SortedMap<String, String> items, Terminal terminal) {
        int equals = word.indexOf('=');
        if (equals < 1) {
            throw new CommandFailure("\"%s\" is not KEY=VALUE".formatted(word));
        }
        String value = word.substring(equals + 1);
        items.put(
                word.substring(0, equals),
                isFile(value) ? exactText(fileName(value), terminal) : value.replaceFirst("^\\\\@", "@"));
    }

    private static String exactText(String file, Terminal terminal) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(InputFiles.bytes(file, terminal)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new CommandFailure(file + " is not UTF-8 text; encode it, for instance with base64", e);
        }
    }
}
