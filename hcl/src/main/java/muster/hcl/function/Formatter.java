package muster.hcl.function;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.BoundedText;
import muster.hcl.value.Budget;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** {@code format} and {@code formatlist}. */
final class Formatter {
    private static final Pattern VERB =
            Pattern.compile("%([-+ #0]*+)(\\d{1,8})?(?:\\.(\\d{0,8}))?(?:\\[([1-9]\\d{0,7})])?([a-zA-Z])");

    private Formatter() {}

    static Value format(Arguments arguments) {
        return format(arguments.string(0), arguments.from(1, arguments::get), arguments.budget());
    }

    /** One string for each element of the lists among the arguments. The other arguments are repeated. */
    static Value formatList(Arguments arguments) {
        List<Value> values = arguments.from(1, arguments::get);
        List<Integer> lengths = values.stream()
                .filter(Sequence.class::isInstance)
                .map(list -> list.asList().size())
                .distinct()
                .toList();
        if (lengths.size() > 1) {
            throw new ValueException("The lists differ in length: " + lengths.get(0) + " and " + lengths.get(1) + ".");
        }
        return Sequence.list(IntStream.range(0, lengths.isEmpty() ? 1 : lengths.get(0))
                .mapToObj(row -> values.stream()
                        .map(value -> value instanceof Sequence ? value.asList().get(row) : value)
                        .toList())
                .map(row -> format(arguments.string(0), row, arguments.budget()))
                .toList());
    }

    private static Value format(String template, List<Value> values, Budget budget) {
        budget.spend(values.size() + template.length() / 4L);
        BoundedText out = new BoundedText();
        Matcher verb = VERB.matcher(template);
        int next = 0;
        int used = 0;
        int at = 0;
        while (at < template.length()) {
            if (template.charAt(at) != '%' || template.startsWith("%%", at)) {
                out.append(template.charAt(at));
                at += template.charAt(at) == '%' ? 2 : 1;
                continue;
            }
            if (!verb.region(at, template.length()).lookingAt()) {
                throw new ValueException(
                        "There is no verb at " + Diagnostic.quote(template.substring(at)) + ".",
                        "Write \"%%\" for a percent sign.");
            }
            int index = verb.group(4) == null ? next : Integer.parseInt(verb.group(4)) - 1;
            if (index >= values.size()) {
                throw new ValueException("There is no value left for " + Diagnostic.quote(verb.group()) + ".");
            }
            out.append(verbOf(verb).apply(values.get(index), budget));
            next = index + 1;
            used = Math.max(used, next);
            at = verb.end();
        }
        if (used < values.size()) {
            throw new ValueException("The format uses %d of the %d values.".formatted(used, values.size()));
        }
        return out.toValue();
    }

    private static FormatVerb verbOf(Matcher verb) {
        String precision = verb.group(3);
        return new FormatVerb(
                verb.group(5).charAt(0),
                verb.group(1),
                verb.group(2) == null ? 0 : Integer.parseInt(verb.group(2)),
                precision == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt("0" + precision)));
    }
}
