package muster.protocol.spec.check;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Errors refuse a job; warnings accompany its acceptance. */
public record Findings(List<Problem> errors, List<Problem> warnings) {

    public Findings {
        errors = List.copyOf(errors);
        warnings = List.copyOf(warnings);
    }

    public Findings plus(Findings more) {
        return new Findings(
                Stream.concat(errors.stream(), more.errors.stream()).toList(),
                Stream.concat(warnings.stream(), more.warnings.stream()).toList());
    }

    /** The errors as one text; empty if there are none. */
    public String errorText() {
        return listed(errors, "error");
    }

    /** The warnings as one text, as the API's {@code Warnings} holds them; empty if there are none. */
    public String warningText() {
        return listed(warnings, "warning");
    }

    private static String listed(List<Problem> problems, String noun) {
        int mostShown = 100;
        if (problems.isEmpty()) {
            return "";
        }
        String heading = problems.size() + " " + noun + (problems.size() == 1 ? "" : "s") + ":\n";
        String rest = problems.size() > mostShown ? "\n* and " + (problems.size() - mostShown) + " more" : "";
        return problems.stream()
                .limit(mostShown)
                .map(problem -> "\n* " + problem)
                .collect(Collectors.joining("", heading, rest));
    }
}
