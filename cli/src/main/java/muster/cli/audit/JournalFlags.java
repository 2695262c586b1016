package muster.cli.audit;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongConsumer;
import muster.cli.config.ConfigFiles;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.config.Endpoint;
import muster.cli.config.Keys;
import muster.cli.config.ServerConfig;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Progress;
import muster.cli.terminal.Terminal;
import muster.persistence.audit.OfflineJournal;
import muster.persistence.cassandra.JournalSettings;
import muster.persistence.log.DamagedJournalException;
import muster.protocol.control.BeforeRetentionException;
import muster.protocol.control.UnavailableException;
import muster.protocol.schema.NewerFormatException;
import picocli.CommandLine.Option;

/** Names a journal to read with no server in between. */
final class JournalFlags {
    @Option(
            names = "-journal",
            split = ",",
            paramLabel = "HOST:PORT",
            description = "Its Cassandra nodes. Default: 127.0.0.1:9042.")
    List<String> nodes = new ArrayList<>();

    @Option(
            names = "-config",
            paramLabel = "PATH",
            description = "A server's configuration, for its journal block. Repeatable.")
    List<Path> files = new ArrayList<>();

    /** What reads the journal, and may write what it finds. */
    interface Reading {
        int read(OfflineJournal journal, LongConsumer progress) throws IOException;
    }

    /** Returns the reading's exit code. */
    int read(Terminal terminal, Reading reading) {
        Progress progress = new Progress(terminal.err()::println);
        try (OfflineJournal journal = OfflineJournal.open(settings(terminal))) {
            return reading.read(journal, index -> progress.stillAt(() -> "index " + index));
        } catch (UnavailableException
                | BeforeRetentionException
                | DamagedJournalException
                | NewerFormatException
                | IllegalArgumentException
                | IOException e) {
            throw new CommandFailure(e.getMessage(), e);
        }
    }

    private JournalSettings settings(Terminal terminal) {
        Configuration values = ConfigReader.read(Configuration.EMPTY, ConfigFiles.read(files, terminal::warn))
                .configuration();
        List<Endpoint> named = nodes.isEmpty()
                ? values.get(Keys.CONTACT_POINTS)
                : nodes.stream().map(JournalFlags::endpoint).toList();
        return ServerConfig.journal(
                values, named.isEmpty() ? List.of(new Endpoint("127.0.0.1", OptionalInt.empty())) : named);
    }

    private static Endpoint endpoint(String text) {
        return Endpoint.parse(text)
                .orElseThrow(() -> new CommandFailure("-journal: \"%s\" is not HOST:PORT".formatted(text)));
    }
}
