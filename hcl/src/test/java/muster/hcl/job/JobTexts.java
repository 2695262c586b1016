package muster.hcl.job;

import static java.util.Objects.requireNonNullElse;

import muster.hcl.eval.Inputs;
import muster.hcl.source.Source;

/** Job files for tests, with lines of the test's own in the job, its group and its task. */
final class JobTexts {
    private JobTexts() {}

    static JobFile read(String text) {
        return JobFile.read(Source.of("web.hcl", text), Inputs.none());
    }

    /** The three parts start on lines 2, 4 and 7. In each, a semicolon ends a line. */
    static String job(String inJob, String inGroup, String inTask) {
        return """
                job "web" {
                %s
                group "app" {
                %s
                task "main" {
                driver = "docker"
                %s
                }
                }
                }
                """.formatted(lines(inJob), lines(inGroup), lines(inTask));
    }

    private static String lines(String part) {
        return requireNonNullElse(part, "").replace(";", "\n");
    }
}
