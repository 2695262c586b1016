package muster.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the README and docs/ from pointing at what is not there. */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Path README = ROOT.resolve("README.md");
    private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```$");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)#?([^)]*)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern EXAMPLE = Pattern.compile("\\bconf/[\\w/.-]*\\w");
    private static final Pattern COMMAND = Pattern.compile("(?m)^ *(?:\\$ )?(?:bin/)?(muster .*)$");

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(
                    Stream.of(README),
                    files.filter(file -> file.toString().endsWith(".md")).sorted().toList().stream());
        }
    }

    private static String prose(Path page) throws IOException {
        return FENCED.matcher(Files.readString(page)).replaceAll("");
    }

    /** As GitHub makes them. */
    private static List<String> anchorsOf(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (MatchResult link : LINK.matcher(prose(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            if (!Files.exists(target)
                    || !(link.group(2).isEmpty() || anchorsOf(target).contains(link.group(2)))) {
                broken.add(link.group());
            }
        }

        assertThat(broken).isEmpty();
        assertThat(EXAMPLE.matcher(Files.readString(page)).results().map(name -> ROOT.resolve(name.group())))
                .allSatisfy(example -> assertThat(example).exists());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCommandIsUnderstood(Path page) throws IOException {
        Stream<List<String>> commands = FENCED.matcher(Files.readString(page))
                .results()
                .flatMap(block ->
                        COMMAND.matcher(block.group().replace("\\\n", " ")).results())
                .flatMap(line -> CommandTreeTest.callsIn(line.group(1)))
                .map(Main::respelled);

        assertThat(commands)
                .allSatisfy(words -> assertThatCode(
                                () -> Main.commandLine(words).parseArgs(words.toArray(String[]::new)))
                        .doesNotThrowAnyException());
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        String readme = Files.readString(README);

        assertThat(pages().skip(1).map(page -> "(docs/" + page.getFileName() + ")"))
                .isNotEmpty()
                .allMatch(readme::contains);
    }
}
