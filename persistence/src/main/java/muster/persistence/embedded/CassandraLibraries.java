package muster.persistence.embedded;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.persistence.IoFailures;

/** Finds Cassandra's jars: beside ours in an installation, or in its module's build folder in a checkout. */
final class CassandraLibraries {
    private static final List<String> PLACES = List.of("lib/cassandra", "persistence/cassandra/target/lib");
    private static final String ENTRY_JAR = "muster-cassandra";

    private CassandraLibraries() {}

    /** Our own jar comes first, because it shadows two classes of Cassandra's and configures its logging. */
    static String classPath() {
        Path folder = folder();
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> folder.relativize(file).toString())
                    .filter(name -> name.endsWith(".jar"))
                    .sorted(Comparator.comparing((String name) -> !name.startsWith(ENTRY_JAR))
                            .thenComparing(Comparator.naturalOrder()))
                    .map(name -> folder.resolve(name).toString())
                    .collect(Collectors.joining(File.pathSeparator));
        } catch (IOException e) {
            throw new JournalStartException("cannot read %s: %s".formatted(folder, IoFailures.reason(e)), e);
        }
    }

    /** The archive of Cassandra's classes, if one was made for this installation. */
    static Optional<Path> classArchive() {
        return Optional.of(folder().resolve("classes.jsa")).filter(Files::isRegularFile);
    }

    private static Path folder() {
        Path own = ownLocation();
        for (Path above = own; above != null; above = above.getParent()) {
            for (String place : PLACES) {
                if (Files.isDirectory(above.resolve(place))) {
                    return above.resolve(place);
                }
            }
        }
        throw new JournalStartException(
                "Cassandra's jars are missing: found no %s above %s".formatted(String.join(" or ", PLACES), own));
    }

    private static Path ownLocation() {
        try {
            return Path.of(CassandraLibraries.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new JournalStartException("cannot tell where Muster is installed: " + e.getMessage(), e);
        }
    }
}
