package muster.http.filter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import muster.http.edge.ApiException;
import muster.http.filter.FilterLexer.Kind;
import muster.http.filter.FilterLexer.Token;
import muster.http.json.Json;
import org.jspecify.annotations.Nullable;

/** Turns a filter into a predicate. From loosest to tightest: {@code or}, {@code and}, {@code not}, comparisons. */
final class FilterParser {
    private static final int DEEPEST_NESTING = 32;
    /** Each quantifier multiplies the work by the size of its collection. */
    private static final int DEEPEST_QUANTIFIERS = 4;

    private final List<Token> tokens;
    private final List<Consumer<JsonNode>> demands = new ArrayList<>();
    private int at;
    private int depth;
    private int quantifiers;

    FilterParser(String text) {
        tokens = FilterLexer.tokens(text);
    }

    /** What the filter takes for granted of its subjects. Each throws if a specimen is otherwise. */
    List<Consumer<JsonNode>> demands() {
        return List.copyOf(demands);
    }

    Predicate<JsonNode> parse() {
        Predicate<JsonNode> whole = alternatives();
        if (peek(0).kind() != Kind.END) {
            throw unexpected("\"and\", \"or\" or the end");
        }
        return whole;
    }

    private Predicate<JsonNode> alternatives() {
        if (++depth > DEEPEST_NESTING) {
            throw located("it is nested deeper than %d levels".formatted(DEEPEST_NESTING));
        }
        List<Predicate<JsonNode>> terms = joined("or", this::conjunction);
        depth--;
        return subject -> terms.stream().anyMatch(term -> term.test(subject));
    }

    private Predicate<JsonNode> conjunction() {
        List<Predicate<JsonNode>> terms = joined("and", this::negation);
        return subject -> terms.stream().allMatch(term -> term.test(subject));
    }

    private List<Predicate<JsonNode>> joined(String word, Supplier<Predicate<JsonNode>> term) {
        List<Predicate<JsonNode>> terms = new ArrayList<>();
        do {
            terms.add(term.get());
        } while (skip(word));
        return terms;
    }

    private Predicate<JsonNode> negation() {
        boolean negated = false;
        while (skip("not")) {
            negated = !negated;
        }
        Predicate<JsonNode> term = primary();
        return negated ? term.negate() : term;
    }

    private Predicate<JsonNode> primary() {
        if (skip("(")) {
            Predicate<JsonNode> inner = alternatives();
            expect(")");
            return inner;
        }
        if ((peek(0).is("any") || peek(0).is("all")) && peek(1).kind() != Kind.SIGN && !startsMembership()) {
            return quantified();
        }
        if (startsMembership()) {
            String value = value();
            boolean negated = skip("not");
            expect("in");
            return where(selector(), Comparisons.contains(value), negated);
        }
        return comparison(selector());
    }

    private boolean startsMembership() {
        return peek(1).is("in") || (peek(1).is("not") && peek(2).is("in"));
    }

    private Predicate<JsonNode> comparison(Selector selector) {
        if (peek(0).is("==") || peek(0).is("!=")) {
            boolean negated = tokens.get(at++).is("!=");
            return where(selector, Comparisons.equalTo(value()), negated);
        }
        if (skip("is")) {
            boolean negated = skip("not");
            if (skip("nil")) {
                return where(selector, JsonNode::isNull, negated);
            }
            expect("empty");
            return where(selector, Comparisons::isEmpty, negated);
        }
        boolean negated = skip("not");
        if (skip("contains")) {
            return where(selector, Comparisons.contains(value()), negated);
        }
        if (skip("matches")) {
            return where(selector, pattern(), negated);
        }
        throw unexpected("==, !=, \"is\", \"in\", \"contains\" or \"matches\"");
    }

    private Predicate<JsonNode> pattern() {
        int column = peek(0).offset() + 1;
        try {
            return Comparisons.matches(value());
        } catch (IllegalArgumentException e) {
            throw Filter.invalid("at column %d, %s".formatted(column, e.getMessage()));
        }
    }

    private Predicate<JsonNode> where(Selector selector, Predicate<JsonNode> test, boolean negated) {
        demands.add(specimen -> {
            var unused = test.test(selector.inSpecimen(specimen));
        });
        return subject -> test.test(selector.in(subject)) != negated;
    }

    /** {@code any TaskGroups as group { group.Count == 0 }}, or with {@code as key, value}. */
    private Predicate<JsonNode> quantified() {
        if (++quantifiers > DEEPEST_QUANTIFIERS) {
            throw located("\"any\" and \"all\" nest at most %d deep".formatted(DEEPEST_QUANTIFIERS));
        }
        boolean all = tokens.get(at++).is("all");
        Selector collection = selector();
        expect("as");
        String first = value();
        String second = skip(",") ? value() : null;
        expect("{");
        int outer = demands.size();
        Predicate<JsonNode> body = alternatives();
        expect("}");
        List<Consumer<JsonNode>> inner = List.copyOf(demands.subList(outer, demands.size()));
        demands.subList(outer, demands.size()).clear();
        demands.add(specimen -> {
            JsonNode scope = specimenWithin(specimen, collection, first, second);
            inner.forEach(demand -> demand.accept(scope));
        });
        quantifiers--;
        return subject -> {
            Stream<JsonNode> scopes = bindings(collection.in(subject), first, second)
                    .map(bound -> Json.object()
                            .<ObjectNode>setAll((ObjectNode) subject)
                            .setAll(bound));
            return all ? scopes.allMatch(body) : scopes.anyMatch(body);
        };
    }

    /** The specimen with a quantifier's names bound: to a list's sample element, or else to what may be anything. */
    private static JsonNode specimenWithin(
            JsonNode specimen, Selector collection, String first, @Nullable String second) {
        JsonNode samples = collection.inSpecimen(specimen);
        ObjectNode scope =
                Json.object().<ObjectNode>setAll((ObjectNode) specimen).putNull(first);
        return scope.set(second == null ? first : second, samples.isArray() ? samples.get(0) : null);
    }

    /** A lone name stands for a list's element, or for a map's key. */
    private static Stream<ObjectNode> bindings(JsonNode collection, String first, @Nullable String second) {
        if (collection.isArray()) {
            return IntStream.range(0, collection.size())
                    .mapToObj(index -> second == null
                            ? Json.object().set(first, collection.get(index))
                            : pair(first, IntNode.valueOf(index), second, collection.get(index)));
        }
        return collection
                .propertyStream()
                .map(entry -> second == null
                        ? Json.object().put(first, entry.getKey())
                        : pair(first, TextNode.valueOf(entry.getKey()), second, entry.getValue()));
    }

    private static ObjectNode pair(String keyName, JsonNode key, String valueName, JsonNode value) {
        return Json.object().<ObjectNode>set(keyName, key).set(valueName, value);
    }

    private Selector selector() {
        Token first = peek(0);
        if (first.kind() == Kind.STRING && first.text().startsWith("/")) {
            at++;
            return Selector.ofPointer(first.text());
        }
        if (first.kind() != Kind.WORD) {
            throw unexpected("a field's name");
        }
        List<String> steps = new ArrayList<>(List.of(value().split("\\.", -1)));
        while (skip("[")) {
            steps.add(value());
            expect("]");
            if (peek(0).kind() == Kind.WORD && peek(0).text().startsWith(".")) {
                steps.addAll(List.of(value().substring(1).split("\\.", -1)));
            }
        }
        return new Selector(steps);
    }

    private String value() {
        if (peek(0).kind() != Kind.WORD && peek(0).kind() != Kind.STRING) {
            throw unexpected("a value");
        }
        return tokens.get(at++).text();
    }

    private Token peek(int ahead) {
        return tokens.get(Math.min(at + ahead, tokens.size() - 1));
    }

    private boolean skip(String text) {
        boolean there = peek(0).is(text);
        at += there ? 1 : 0;
        return there;
    }

    private void expect(String text) {
        if (!skip(text)) {
            throw unexpected("\"" + text + "\"");
        }
    }

    private ApiException located(String problem) {
        return Filter.invalid("at column %d, %s".formatted(peek(0).offset() + 1, problem));
    }

    private ApiException unexpected(String expected) {
        Token found = peek(0);
        String what = found.kind() == Kind.END ? "the end" : "\"" + found.text() + "\"";
        return Filter.invalid("expected %s at column %d, not %s".formatted(expected, found.offset() + 1, what));
    }
}
