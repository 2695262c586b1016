package muster.client.template.language;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import muster.client.template.value.Dict;
import muster.client.template.value.Nil;
import muster.client.template.value.Quoting;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.text.Spelling;

/** One rendering: runs statements and collects what they print. */
final class Execution {
    private enum Flow {
        ON,
        BREAK,
        CONTINUE
    }

    private final Map<String, List<Statement>> definitions;
    private final Library functions;
    private final Budget budget;
    private final Evaluator evaluator;
    private StringBuilder out = new StringBuilder();

    Execution(Map<String, List<Statement>> definitions, Library given, boolean strict, Budget budget) {
        this.definitions = definitions;
        this.budget = budget;
        functions = new Library(given);
        Builtins.addTo(functions);
        functions.add(
                "executeTemplate",
                1,
                2,
                call -> render(definition(call.text(0)), call.count() > 1 ? call.get(1) : Nil.NIL));
        evaluator = new Evaluator(functions, strict, budget);
    }

    void requireFunction(String name, int line) {
        String refusal = functions.refusal(name);
        if (refusal != null) {
            throw new TemplateException(line, "function \"%s\" is not available: %s".formatted(name, refusal));
        }
        if (functions.find(name) == null) {
            SortedSet<String> known = functions.names();
            Optional<String> meant = known.stream()
                    .filter(other -> other.endsWith("_" + name))
                    .findFirst()
                    .or(() -> Spelling.nearest(name, known));
            throw new TemplateException(
                    line,
                    "function \"%s\" not defined%s"
                            .formatted(
                                    name,
                                    meant.map("; did you mean \"%s\"?"::formatted)
                                            .orElse("")));
        }
    }

    String render(List<Statement> body, Object data) {
        StringBuilder outer = out;
        out = new StringBuilder();
        run(body, data, new Scope<>(data));
        String rendered = out.toString();
        out = outer;
        return rendered;
    }

    private List<Statement> definition(String name) {
        List<Statement> body = definitions.get(name);
        if (body == null) {
            throw new ValueException("template %s not defined".formatted(Quoting.quote(name)));
        }
        return body;
    }

    private Flow run(List<Statement> statements, Object dot, Scope<Object> scope) {
        budget.descend();
        Flow flow = Flow.ON;
        for (int at = 0; at < statements.size() && flow == Flow.ON; at++) {
            Statement statement = statements.get(at);
            try {
                budget.step();
                flow = run(statement, dot, scope);
            } catch (ValueException e) {
                throw new TemplateException(statement.line(), String.valueOf(e.getMessage()));
            }
        }
        budget.ascend();
        return flow;
    }

    private Flow run(Statement statement, Object dot, Scope<Object> scope) {
        if (statement instanceof Statement.Text text) {
            write(text.text());
        } else if (statement instanceof Statement.Action action) {
            Object value = evaluator.bound(action.pipeline(), dot, scope);
            if (action.pipeline().variables().isEmpty()) {
                write(value == Nil.NIL ? "<no value>" : Values.text(value));
            }
        } else if (statement instanceof Statement.Choice choice) {
            return choose(choice, dot, scope.inner());
        } else if (statement instanceof Statement.Range range) {
            return loop(range, dot, scope.inner());
        } else if (statement instanceof Statement.Jump jump) {
            return jump.leavesLoop() ? Flow.BREAK : Flow.CONTINUE;
        } else if (statement instanceof Statement.Include include) {
            Object data = include.data() == null ? Nil.NIL : evaluator.bound(include.data(), dot, scope);
            run(definition(include.name()), data, new Scope<>(data));
        }
        return Flow.ON;
    }

    private Flow choose(Statement.Choice choice, Object dot, Scope<Object> scope) {
        for (Statement.Branch branch : choice.branches()) {
            Object value = evaluator.bound(branch.condition(), dot, scope);
            if (Values.isTrue(value)) {
                return run(branch.body(), branch.movesDot() ? value : dot, scope.inner());
            }
        }
        return run(choice.otherwise(), dot, scope.inner());
    }

    private Flow loop(Statement.Range range, Object dot, Scope<Object> scope) {
        List<String> variables = range.over().variables();
        Iterator<Map.Entry<Object, Object>> elements =
                elements(evaluator.bound(range.over(), dot, scope), variables.size());
        if (!elements.hasNext()) {
            return run(range.otherwise(), dot, scope.inner());
        }
        for (Flow flow = Flow.ON; flow != Flow.BREAK && elements.hasNext(); ) {
            budget.step();
            Map.Entry<Object, Object> element = elements.next();
            if (variables.size() == 2) {
                scope.assign(variables.get(0), element.getKey());
            }
            if (!variables.isEmpty()) {
                scope.assign(variables.get(variables.size() - 1), element.getValue());
            }
            flow = run(range.body(), element.getValue(), scope.inner());
        }
        return Flow.ON;
    }

    private Iterator<Map.Entry<Object, Object>> elements(Object over, int variables) {
        if (over instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(at -> Map.<Object, Object>entry((long) at, list.get(at)))
                    .iterator();
        }
        if (over instanceof Dict dict) {
            // A copy, since the loop may change the map.
            List<Map.Entry<Object, Object>> entries = dict.entries().entrySet().stream()
                    .map(entry -> Map.<Object, Object>entry(entry.getKey(), entry.getValue()))
                    .toList();
            budget.charge(entries);
            return entries.iterator();
        }
        if (over instanceof Long count && variables < 2) {
            return LongStream.range(0, count)
                    .mapToObj(at -> Map.<Object, Object>entry(at, at))
                    .iterator();
        }
        if (over == Nil.NIL) {
            return Collections.emptyIterator();
        }
        throw new ValueException("range can't iterate over a value of type " + Values.typeName(over)
                + (over instanceof Long ? " with two variables" : ""));
    }

    private void write(String text) {
        Values.checkLength((long) out.length() + text.length());
        out.append(text);
    }
}
