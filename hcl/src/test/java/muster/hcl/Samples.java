package muster.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.hcl.eval.Document;
import muster.hcl.eval.Inputs;
import muster.hcl.eval.Scope;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.syntax.Body;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import org.junit.jupiter.params.provider.Arguments;

/** Short ways to evaluate text in tests. */
public final class Samples {
    private Samples() {}

    public static Document load(String text, Inputs inputs) {
        return Document.load(Source.of("input.hcl", text), inputs);
    }

    /** The value of an expression, as JSON. */
    public static String json(String expression) {
        return json("", expression, Inputs.none());
    }

    public static String json(String declarations, String expression, Inputs inputs) {
        Document document = load(declarations + "\nx = jsonencode(" + expression + "\n)", inputs);
        return document.scope()
                .evaluate(document.body().attribute("x").orElseThrow().expression(), Value::asString);
    }

    /** The whole of a file, evaluated, on one line: {@code a=1 block:label{b=two}}. */
    public static String outline(String text) {
        Document document = load(text, Inputs.none());
        return outline(document.body(), document.scope());
    }

    public static String outline(Body body, Scope scope) {
        Stream<String> attributes =
                body.attributes().stream().map(each -> each.name() + "=" + plain(scope.evaluate(each.expression())));
        Stream<String> blocks = scope.blocks(body).stream()
                .map(each -> each.block().type()
                        + each.block().labels().stream()
                                .map(label -> ":" + label)
                                .collect(Collectors.joining())
                        + "{" + outline(each.block().body(), each.scope()) + "}");
        return Stream.concat(attributes, blocks).collect(Collectors.joining(" "));
    }

    public static Diagnostic mistake(Runnable action) {
        HclException error = catchThrowableOfType(HclException.class, action::run);
        assertThat(error).as("the error").isNotNull();
        return error.diagnostics().get(0);
    }

    /** The {@code left  =>  right} lines of a resource, in which a pilcrow stands for a line end. */
    public static Stream<Arguments> table(String resource) throws IOException {
        try (InputStream in = Samples.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(line -> line.replace('¶', '\n').split("  =>  ", 2))
                    .map(sides -> Arguments.of(sides[0], sides[1]));
        }
    }

    private static String plain(Value value) {
        if (value instanceof Sequence) {
            return value.asList().stream().map(Samples::plain).collect(Collectors.joining(",", "[", "]"));
        }
        if (value instanceof Mapping) {
            return value.asMap().entrySet().stream()
                    .map(entry -> entry.getKey() + ":" + plain(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        return value.isNull() ? "null" : value.asString();
    }
}
