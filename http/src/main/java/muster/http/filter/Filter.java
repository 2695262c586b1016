package muster.http.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import muster.http.edge.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * A boolean expression over a JSON object, in the language of Nomad's and Consul's {@code filter} parameter. Filters
 * with the same text are equal, so the reads that carry them are shared.
 */
public final class Filter {
    public static final Filter NONE = new Filter("", subject -> true, List.of());

    private final String text;
    private final Predicate<JsonNode> test;
    private final List<Consumer<JsonNode>> demands;

    private Filter(String text, Predicate<JsonNode> test, List<Consumer<JsonNode>> demands) {
        this.demands = demands;
        this.text = text;
        this.test = test;
    }

    public static Filter parse(String text) {
        if (text.isBlank()) {
            return NONE;
        }
        FilterParser parser = new FilterParser(text);
        Predicate<JsonNode> test = parser.parse();
        return new Filter(text, test, parser.demands());
    }

    /** Refuses a field that subjects of this shape lack, or a value of another type, even while there is no subject. */
    public Filter fitting(JsonNode specimen) {
        demands.forEach(demand -> demand.accept(specimen));
        return this;
    }

    /** The subject is built only if there is an expression to test. Throws if it lacks a field that is named. */
    public boolean accepts(Supplier<? extends JsonNode> subject) {
        return text.isEmpty() || test.test(subject.get());
    }

    static ApiException invalid(String problem) {
        return ApiException.badRequest("invalid filter: " + problem);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Filter that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
