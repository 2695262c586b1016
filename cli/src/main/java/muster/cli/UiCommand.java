package muster.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import muster.cli.api.Anything;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "ui",
        description = "Open the web UI in a browser, at a job, allocation or node if one is named.",
        footer = {"", "Examples:", "  muster ui web", "  muster ui -authenticate -show-url"})
final class UiCommand extends ApiCommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "An id, its start, or a node's name.")
    String word = "";

    @Option(names = "-authenticate", description = "Sign in, with a one-time token made from yours.")
    boolean authenticate;

    @Option(names = "-show-url", description = "Only print the address.")
    boolean onlyPrint;

    @Override
    protected int run(Api api, Terminal terminal) {
        String url = api.base() + "/ui" + (word.isEmpty() ? "" : pageOf(api, Anything.find(api, word)));
        if (authenticate) {
            url += "?ott="
                    + api.put(Route.of("acl", "token", "onetime"), Json.object())
                            .json()
                            .at("/OneTimeToken/OneTimeSecretID")
                            .asText();
        }
        terminal.out().println(url);
        if (!onlyPrint && terminal.interactive()) {
            open(url, terminal);
        }
        return 0;
    }

    /** Deployments and evaluations are on their job's page. */
    private static String pageOf(Api api, Anything thing) {
        return switch (thing.command()) {
            case "alloc" -> "/allocations/" + thing.id();
            case "node" -> "/clients/" + thing.id();
            case "job" -> jobPage(Lookup.job(api, thing.id()), "ID");
            default ->
                jobPage(
                        Lookup.byUuid(api, thing.command().equals("eval") ? "evaluation" : "deployment", thing.id()),
                        "JobID");
        };
    }

    private static String jobPage(Lookup.Found found, String idField) {
        JsonNode json = found.api().get(found.route()).json();
        return "/jobs/" + Route.escape(json.path(idField).asText()) + "@"
                + json.path("Namespace").asText();
    }

    private static void open(String url, Terminal terminal) {
        String opener = System.getProperty("os.name", "").startsWith("Mac") ? "open" : "xdg-open";
        try {
            new ProcessBuilder(opener, url)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            terminal.warn("cannot run %s, so open that address yourself".formatted(opener));
        }
    }
}
