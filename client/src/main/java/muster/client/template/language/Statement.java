package muster.client.template.language;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Text or an action. */
sealed interface Statement {
    int line();

    record Text(int line, String text) implements Statement {}

    /** Prints its value, unless it sets a variable. */
    record Action(int line, Term.Pipeline pipeline) implements Statement {}

    /** An {@code if} or a {@code with}, and those that follow it as {@code else if} or {@code else with}. */
    record Choice(int line, List<Branch> branches, List<Statement> otherwise) implements Statement {}

    record Branch(Term.Pipeline condition, boolean movesDot, List<Statement> body) {}

    record Range(int line, Term.Pipeline over, List<Statement> body, List<Statement> otherwise) implements Statement {}

    /** A {@code break}, or else a {@code continue}. */
    record Jump(int line, boolean leavesLoop) implements Statement {}

    record Include(int line, String name, Term.@Nullable Pipeline data) implements Statement {}
}
