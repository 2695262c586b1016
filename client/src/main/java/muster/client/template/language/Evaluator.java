package muster.client.template.language;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import muster.client.template.value.Dict;
import muster.client.template.value.Function;
import muster.client.template.value.Nil;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import org.jspecify.annotations.Nullable;

/** Computes the values of pipelines. */
record Evaluator(Library functions, boolean strict, Budget budget) {

    /** The pipeline's value, which its variables get too. */
    Object bound(Term.Pipeline pipeline, Object dot, Scope<Object> scope) {
        budget.descend();
        Object value = null;
        for (Term.Command command : pipeline.commands()) {
            try {
                value = command(command, value, dot, scope);
            } catch (ValueException e) {
                throw new TemplateException(command.line(), String.valueOf(e.getMessage()));
            }
        }
        budget.ascend();
        Object result = requireNonNull(value);
        for (String name : pipeline.variables()) {
            if (pipeline.assigns()) {
                scope.assign(name, result);
            } else {
                scope.declare(name, result);
            }
        }
        return result;
    }

    private Object command(Term.Command command, @Nullable Object piped, Object dot, Scope<Object> scope) {
        Term head = command.head();
        if (head instanceof Term.Constant constant && constant.value() == Nil.NIL) {
            throw new ValueException("nil is not a command");
        }
        if (head instanceof Term.Call call
                && (call.function().equals("and") || call.function().equals("or"))) {
            // The argument that decides is the last to be computed.
            boolean deciding = call.function().equals("or");
            Object last = null;
            for (Term argument : command.arguments()) {
                last = term(argument, List.of(), dot, scope);
                if (Values.isTrue(last) == deciding) {
                    return last;
                }
            }
            return term(head, Stream.ofNullable(piped != null ? piped : last).toList(), dot, scope);
        }
        List<Object> arguments = new ArrayList<>(command.arguments().size() + 1);
        for (Term argument : command.arguments()) {
            arguments.add(term(argument, List.of(), dot, scope));
        }
        if (piped != null) {
            arguments.add(piped);
        }
        return term(head, arguments, dot, scope);
    }

    private Object term(Term term, List<Object> arguments, Object dot, Scope<Object> scope) {
        budget.step();
        if (term instanceof Term.Call call) {
            return call(call.function(), requireNonNull(functions.find(call.function())), arguments);
        }
        if (term instanceof Term.Selection selection) {
            return select(term(selection.receiver(), List.of(), dot, scope), selection.names(), arguments);
        }
        if (!arguments.isEmpty()) {
            throw new ValueException("can't give arguments to what is no function");
        }
        if (term instanceof Term.Constant constant) {
            return constant.value();
        }
        if (term instanceof Term.Variable variable) {
            // One that is declared in an argument which was skipped has no value.
            return requireNonNullElse(scope.find(variable.name()), Nil.NIL);
        }
        return term instanceof Term.Pipeline pipeline ? bound(pipeline, dot, scope) : dot;
    }

    private Object select(Object receiver, List<String> names, List<Object> arguments) {
        if (receiver == Nil.NIL && !strict) {
            return Nil.NIL;
        }
        Object value = receiver;
        for (int at = 0; at < names.size(); at++) {
            value = member(value, names.get(at), at == names.size() - 1 ? arguments : List.of());
        }
        return value;
    }

    private Object member(Object of, String name, List<Object> arguments) {
        Function method =
                of instanceof Struct struct ? struct.method(name) : of instanceof Dict dict ? dict.method(name) : null;
        if (method != null) {
            return call(name, method, arguments);
        }
        Object value;
        if (of instanceof Struct struct) {
            value = struct.field(name);
        } else if (of instanceof Dict dict) {
            if (strict && !dict.has(name)) {
                throw new ValueException("map has no entry for key \"" + name + "\"");
            }
            value = dict.get(name);
        } else {
            throw new ValueException("can't evaluate field %s in type %s".formatted(name, Values.typeName(of)));
        }
        if (!arguments.isEmpty()) {
            throw new ValueException(name + " is not a method but has arguments");
        }
        return value;
    }

    private Object call(String name, Function function, List<Object> arguments) {
        try {
            return budget.charge(function.call(arguments));
        } catch (ValueException e) {
            throw new ValueException("error calling " + name + ": " + e.getMessage());
        }
    }
}
