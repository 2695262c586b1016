package muster.protocol.spec.check;

import java.util.List;

/** A job cannot be read or accepted. The message lists every reason. */
public final class InvalidJobException extends RuntimeException {
    private final transient List<Problem> problems;

    public InvalidJobException(List<Problem> problems) {
        super(new Findings(problems, List.of()).errorText(), null, false, false);
        this.problems = List.copyOf(problems);
    }

    public List<Problem> problems() {
        return problems;
    }
}
