package muster.hcl.source;

import java.util.List;
import java.util.stream.Collectors;

/** One or more located mistakes in a file. The message is ready to show to its author. */
public final class HclException extends RuntimeException {
    private static final int MOST_SHOWN = 20;

    private final transient List<Diagnostic> diagnostics;

    public HclException(Diagnostic diagnostic) {
        this(List.of(diagnostic));
    }

    public HclException(List<Diagnostic> diagnostics) {
        // No stack trace: the mistake is in the file, and try() may catch a great many of these.
        super(null, null, false, false);
        if (diagnostics.isEmpty()) {
            throw new IllegalArgumentException("an error needs a diagnostic");
        }
        this.diagnostics = List.copyOf(diagnostics);
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }

    @Override
    public String getMessage() {
        String shown =
                diagnostics.stream().limit(MOST_SHOWN).map(Diagnostic::render).collect(Collectors.joining("\n"));
        int hidden = diagnostics.size() - MOST_SHOWN;
        return hidden > 0 ? shown + "\nand " + hidden + " more" : shown;
    }
}
