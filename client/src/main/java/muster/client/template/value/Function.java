package muster.client.template.value;

import java.util.List;

/** What a template can call: a function, or a method of a value. */
public record Function(int leastArguments, int mostArguments, Body body) {
    public static final int ANY = Integer.MAX_VALUE;

    /** Returns one of the kinds that {@link Values} lists, or throws a {@link ValueException}. */
    @FunctionalInterface
    public interface Body {
        Object apply(Arguments arguments);
    }

    public static Function of(int arguments, Body body) {
        return new Function(arguments, arguments, body);
    }

    public Object call(List<Object> arguments) {
        int count = arguments.size();
        if (count < leastArguments || count > mostArguments) {
            String wanted = mostArguments == ANY
                    ? "at least " + leastArguments
                    : leastArguments + (mostArguments == leastArguments ? "" : " to " + mostArguments);
            throw new ValueException("wrong number of arguments: it takes %s, and got %d".formatted(wanted, count));
        }
        return body.apply(new Arguments(arguments));
    }
}
