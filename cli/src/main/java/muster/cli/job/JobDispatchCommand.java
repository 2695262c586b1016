package muster.cli.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Reply;
import muster.cli.deployment.FollowFlags;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dispatch",
        description = "Run one instance of a parameterized job.",
        footer = {"", "Example:", "  echo 'some input' | muster job dispatch -meta customer=acme report -"})
final class JobDispatchCommand extends ApiCommand {
    @Parameters(index = "0", paramLabel = "JOB", description = "The parameterized job's id, or its start.")
    String job = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PAYLOAD", description = "A file, or - for standard input.")
    @Nullable
    String payload;

    @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "Metadata for the instance. Repeatable.")
    Map<String, String> meta = new TreeMap<>();

    @Option(names = "-idempotency-token", paramLabel = "TEXT", description = "Dispatch only once for this token.")
    String idempotencyToken = "";

    @Option(names = "-id-prefix-template", paramLabel = "TEXT", description = "Text to put in the instance's id.")
    String idPrefix = "";

    @Mixin
    FollowFlags following = new FollowFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        ObjectNode request = Json.object().put("IdPrefixTemplate", idPrefix).set("Meta", Json.tree(meta));
        if (payload != null) {
            request.put("Payload", InputFiles.bytes(payload, terminal));
        }
        Lookup.Found parent = Lookup.parentJob(api, job);
        Reply child = parent.api()
                .put(
                        parent.route().then("dispatch").with("idempotency_token", idempotencyToken),
                        request.put("JobID", parent.id()));
        terminal.out()
                .println(Table.fields()
                        .field(
                                "Dispatched Job ID",
                                child.json().path("DispatchedJobID").asText()));
        return following.follow(parent.api(), child, terminal);
    }
}
