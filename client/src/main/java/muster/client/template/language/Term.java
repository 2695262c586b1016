package muster.client.template.language;

import java.util.List;

/** A part of an action that has a value. */
sealed interface Term {
    record Constant(Object value) implements Term {}

    record Dot() implements Term {}

    record Variable(String name) implements Term {}

    record Call(String function) implements Term {}

    /** Fields, keys or methods, one of another, as in {@code $x.A.B}. */
    record Selection(Term receiver, List<String> names) implements Term {}

    /** A term and the arguments that it is called with, if any. */
    record Command(int line, Term head, List<Term> arguments) {}

    /**
     * Commands, each of which gives its value to the next as its last argument.
     *
     * @param assigns whether the variables exist already, or else are declared here
     */
    record Pipeline(int line, List<String> variables, boolean assigns, List<Command> commands) implements Term {}
}
