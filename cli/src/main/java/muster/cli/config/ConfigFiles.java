package muster.cli.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.cli.terminal.CommandFailure;
import muster.hcl.source.Source;
import muster.persistence.IoFailures;

/** Finds the files that {@code -config} flags name. */
public final class ConfigFiles {
    private ConfigFiles() {}

    /** A folder stands for its {@code .hcl} and {@code .json} files, by name, without its subfolders. */
    public static List<Source> read(List<Path> named, Consumer<String> warnings) {
        List<Source> sources = new ArrayList<>();
        for (Path path : named) {
            List<Path> files = Files.isDirectory(path) ? filesIn(path) : List.of(path);
            if (files.isEmpty()) {
                warnings.accept(path + " has no .hcl or .json file");
            }
            files.forEach(file -> sources.add(read(file)));
        }
        sources.stream()
                .filter(source -> source.text().isBlank())
                .forEach(source -> warnings.accept(source.name() + " is empty"));
        return sources;
    }

    private static Source read(Path file) {
        try {
            return Source.read(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    private static List<Path> filesIn(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            // Editors and macOS leave hidden files with the same endings.
            return entries.filter(file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.(hcl|json)"))
                    .filter(file -> !Files.isDirectory(file))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw unreadable(folder, e);
        }
    }

    private static CommandFailure unreadable(Path path, IOException cause) {
        return new CommandFailure(
                "cannot read the configuration %s: %s".formatted(path, IoFailures.reason(cause)), cause);
    }
}
