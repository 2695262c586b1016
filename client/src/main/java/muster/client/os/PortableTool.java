package muster.client.os;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A program of the host with all that it needs to run where none of the host's files are.
 *
 * @param files the program, its dynamic loader and its libraries
 */
public record PortableTool(Path program, Path loader, List<Path> files) {
    private static final Pattern LIBRARY = Pattern.compile("(=> )?(/\\S+) \\(0x");

    public static PortableTool named(String name) throws IOException {
        Path program = Path.of(SystemFiles.requiredTool(name));
        ProcessBuilder listing = new ProcessBuilder(program.toString(), "--version");
        listing.environment().clear();
        listing.environment().put("LD_TRACE_LOADED_OBJECTS", "1");
        Matcher library = LIBRARY.matcher(
                Program.run(listing, new byte[0], Duration.ofSeconds(30)).text());
        List<Path> files = new ArrayList<>(List.of(program));
        while (library.find()) {
            files.add(Path.of(library.group(2)));
        }
        Path loader = files.stream()
                .filter(file -> file.getFileName().toString().matches("ld(-linux|64).*"))
                .findFirst()
                .orElseThrow(() -> new IOException("cannot tell which libraries " + program + " needs"));
        return new PortableTool(program, loader, List.copyOf(files));
    }

    /** The command that runs it where each of its files has been put in another place. */
    public List<String> command(UnaryOperator<Path> place) {
        String folders = files.stream()
                .map(file -> String.valueOf(place.apply(file).getParent()))
                .distinct()
                .collect(Collectors.joining(":"));
        return List.of(
                place.apply(loader).toString(),
                "--library-path",
                folders,
                place.apply(program).toString());
    }
}
