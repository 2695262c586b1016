package muster.cli.operator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import muster.cli.api.Api;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import muster.persistence.IoFailures;

/** A folder of an agent's answers. One that cannot be had is noted and costs no other. Any thread may add to it. */
final class Bundle {
    interface Filling {
        void into(OutputStream file) throws IOException;
    }

    private final Path root;
    private final Terminal terminal;
    private final AtomicInteger missing = new AtomicInteger();

    Bundle(Path root, Terminal terminal) throws IOException {
        Files.createDirectories(requireNonNull(root.toAbsolutePath().getParent()));
        this.root = Files.createDirectory(
                root, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        this.terminal = terminal;
    }

    /** A name that an agent chose, as one segment of a path. */
    static String segment(String name) {
        return name.replaceAll("[^\\w.-]|^\\.", "_");
    }

    void fetch(String name, Api api, Route route, Duration patience) {
        add(name, file -> {
            try (InputStream in = api.stream(route, patience)) {
                in.transferTo(file);
            }
        });
    }

    void add(String name, Filling filling) {
        Path file = root.resolve(name);
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            try (OutputStream out = Files.newOutputStream(file)) {
                filling.into(out);
            } catch (IOException | CommandFailure e) {
                missing.incrementAndGet();
                terminal.warn("%s: %s".formatted(name, e.getMessage()));
                Files.writeString(root.resolve(name + ".error"), e.getMessage() + "\n");
            }
        } catch (IOException e) {
            throw new CommandFailure("cannot write %s: %s".formatted(file, IoFailures.reason(e)), e);
        }
    }

    int missing() {
        return missing.get();
    }

    /** Replaces the folder with an archive beside it. */
    Path zip() throws IOException {
        Path archive = Files.createFile(
                Path.of(root + ".zip"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        List<Path> deepestFirst;
        try (Stream<Path> all = Files.walk(root)) {
            deepestFirst = all.sorted(Comparator.reverseOrder()).toList();
        }
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (Path file :
                    deepestFirst.stream().filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(root.getFileName() + "/" + root.relativize(file)));
                Files.copy(file, zip);
            }
        }
        for (Path each : deepestFirst) {
            Files.delete(each);
        }
        return archive;
    }
}
