package muster.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An agent's heap, measured from outside. */
public final class Heap {
    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

    private Heap() {}

    /** A class histogram collects garbage first. It is kept in the agent's folder, to show what grew. */
    public static long liveBytes(Agent agent) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try {
            Process histogram =
                    new ProcessBuilder(jcmd, String.valueOf(agent.program().pid()), "GC.class_histogram").start();
            String classes = new String(histogram.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            Files.writeString(agent.home().resolve("classes-" + Instant.now() + ".txt"), classes);
            Matcher total = HISTOGRAM_TOTAL.matcher(classes);
            assertThat(total.find()).as("jcmd printed a histogram").isTrue();
            return Long.parseLong(total.group(1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
