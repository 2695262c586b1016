package muster.cli.job;

import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.Json;
import muster.cli.api.Lookup;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tag",
        description = "Name a job's versions. A tagged version is never dropped.",
        subcommands = {JobTagCommands.Apply.class, JobTagCommands.Unset.class})
final class JobTagCommands {
    private abstract static class Tagging extends ApiCommand {
        @Parameters(paramLabel = "JOB", description = "A job's id, or its start.")
        String prefix = "";

        @Option(names = "-name", required = true, paramLabel = "TAG", description = "The tag.")
        String name = "";

        /** Returns what to tell the user. */
        abstract String change(Api api, Route tag);

        @Override
        protected final int run(Api api, Terminal terminal) {
            if (name.isBlank()) {
                throw new CommandFailure("the tag's -name is empty");
            }
            Lookup.Found job = Lookup.job(api, prefix);
            terminal.out().println(change(job.api(), job.route().then("versions", name, "tag")));
            return 0;
        }
    }

    @Command(
            name = "apply",
            description = "Tag a version of a job.",
            footer = {"", "Example:", "  muster job tag apply -name known-good -version 3 web"})
    static final class Apply extends Tagging {
        @Option(names = "-description", paramLabel = "TEXT", description = "What sets this version apart.")
        String description = "";

        @Option(names = "-version", paramLabel = "N", description = "Default: the newest.")
        @Nullable
        Long version;

        @Override
        String change(Api api, Route tag) {
            api.put(
                    tag,
                    Json.object()
                            .put("Description", description)
                            .put("Version", version)
                            .put("Latest", version == null));
            return "Tagged %s as \"%s\"".formatted(version == null ? "the newest version" : "version " + version, name);
        }
    }

    @Command(
            name = "unset",
            description = "Take a tag off its version.",
            footer = {"", "Example:", "  muster job tag unset -name known-good web"})
    static final class Unset extends Tagging {
        @Override
        String change(Api api, Route tag) {
            api.delete(tag);
            return "Removed the tag \"%s\"".formatted(name);
        }
    }
}
