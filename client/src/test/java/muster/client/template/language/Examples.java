package muster.client.template.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** The examples in {@code templates/*.txt}: a template on one line, then {@code =>} and its result. ⏎ is a line break. */
final class Examples {
    record Example(String template, String result) {}

    private Examples() {}

    static List<Example> all() throws IOException {
        List<Example> examples = new ArrayList<>();
        for (String name : List.of("language", "helpers", "sprig")) {
            try (InputStream in = Examples.class.getResourceAsStream("/templates/" + name + ".txt")) {
                List<String> lines = new String(in.readAllBytes(), UTF_8)
                        .lines()
                        .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                        .map(line -> line.replace('⏎', '\n'))
                        .toList();
                for (int at = 0; at < lines.size(); at += 2) {
                    examples.add(new Example(lines.get(at), lines.get(at + 1).substring("=> ".length())));
                }
            }
        }
        return examples;
    }
}
