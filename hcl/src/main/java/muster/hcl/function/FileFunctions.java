package muster.hcl.function;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Limits;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

final class FileFunctions {
    private static final int STEPS_PER_FILE = 20;

    private FileFunctions() {}

    @FunctionalInterface
    private interface Body {
        Value apply(FileAccess files, Arguments arguments) throws IOException;
    }

    static List<Builtin> all() {
        return List.of(
                guarded(
                        "file",
                        1,
                        (files, arguments) -> Value.of(
                                EncodingFunctions.utf8(read(files.resolve(arguments.string(0))), "The file is"))),
                guarded(
                        "filebase64",
                        1,
                        (files, arguments) ->
                                Value.of(Base64.getEncoder().encodeToString(read(files.resolve(arguments.string(0)))))),
                guarded("fileexists", 1, (files, arguments) -> Value.of(isFile(files.resolve(arguments.string(0))))),
                guarded("fileset", 2, FileFunctions::matching),
                guarded(
                        "abspath",
                        1,
                        (files, arguments) -> Value.of(Path.of(arguments.string(0))
                                .toAbsolutePath()
                                .normalize()
                                .toString())),
                guarded("pathexpand", 1, (files, arguments) -> Value.of(files.expandHome(arguments.string(0)))),
                guarded("basename", 1, (files, arguments) -> baseName(Path.of(arguments.string(0)))),
                guarded("dirname", 1, (files, arguments) -> directoryName(arguments.string(0))));
    }

    private static Builtin guarded(String name, int count, Body body) {
        return Builtin.of(name, count, arguments -> {
            FileAccess files = arguments
                    .files()
                    .orElseThrow(() -> new ValueException(
                            "This is one of the filesystem functions disabled here.",
                            "They work in a job or its locals, when the command line reads the file."));
            arguments.budget().spend(STEPS_PER_FILE);
            try {
                return body.apply(files, arguments);
            } catch (IOException | UncheckedIOException | InvalidPathException e) {
                throw new ValueException("Cannot read " + Diagnostic.quote(arguments.string(0)) + ": " + e + ".");
            }
        });
    }

    /** Refuses what is there but is no regular file: a pipe or a device might never end. */
    private static boolean isFile(Path path) {
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            throw new ValueException(path + " is not a regular file.");
        }
        return exists;
    }

    private static byte[] read(Path path) throws IOException {
        if (!isFile(path)) {
            throw new ValueException(
                    "There is no file " + path.toAbsolutePath() + ".",
                    "Relative paths start at the working directory.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(Limits.SOURCE_SIZE + 1);
            if (bytes.length > Limits.SOURCE_SIZE) {
                throw new ValueException(
                        "%s is larger than the limit of %d MiB.".formatted(path, Limits.SOURCE_SIZE >> 20));
            }
            return bytes;
        }
    }

    private static Value matching(FileAccess files, Arguments arguments) throws IOException {
        Path root = files.resolve(arguments.string(0)).toAbsolutePath().normalize();
        String pattern = arguments.string(1);
        int fixed = pattern.replaceFirst("(?s)[*?\\[{\\\\].*", "").lastIndexOf('/') + 1;
        Path start = Path.of(root.toString(), pattern.substring(0, fixed)).normalize();
        String glob = pattern.substring(fixed);
        PathMatcher matcher = matcher(start, glob);
        if (!Files.isDirectory(start)) {
            return Sequence.of(Sequence.Kind.SET, List.of());
        }
        int depth = glob.contains("**")
                ? Limits.NESTING
                : 1 + (int) glob.chars().filter(c -> c == '/').count();
        List<Value> found = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(start, depth, FileVisitOption.FOLLOW_LINKS)) {
            paths.forEach(path -> {
                arguments.budget().spend(STEPS_PER_FILE);
                if (matcher.matches(start.relativize(path)) && Files.isRegularFile(path)) {
                    found.add(Value.of(root.relativize(path).toString()));
                }
            });
        }
        return Sequence.of(Sequence.Kind.SET, found);
    }

    private static PathMatcher matcher(Path start, String glob) {
        try {
            // The JDK's "**/" needs at least one directory, and it negates a class with "!".
            return start.getFileSystem()
                    .getPathMatcher("glob:" + glob.replace("**/", "{**/,}").replace("[^", "[!"));
        } catch (PatternSyntaxException e) {
            throw new ValueException("The pattern is not valid: " + e.getDescription() + ".");
        }
    }

    private static Value baseName(Path path) {
        String name = requireNonNullElse(path.getFileName(), path).toString();
        return Value.of(name.isEmpty() ? "." : name);
    }

    private static Value directoryName(String path) {
        String directory = Path.of(path.substring(0, path.lastIndexOf('/') + 1))
                .normalize()
                .toString();
        return Value.of(directory.isEmpty() ? "." : directory);
    }
}
