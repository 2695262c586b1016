package muster.hcl.eval;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;

/** Declares the variables of a file and settles which value each one gets. */
final class InputVariables {
    private final Inputs inputs;
    private final Scope constants;
    private final Map<String, InputVariable> declared = new LinkedHashMap<>();
    private final Map<String, Expression> given = new HashMap<>();
    private final Warnings warnings;

    InputVariables(Inputs inputs, Scope constants, Warnings warnings) {
        this.inputs = inputs;
        this.constants = constants;
        this.warnings = warnings;
    }

    void declare(InputVariable variable) {
        InputVariable earlier = declared.put(variable.name(), variable);
        if (earlier != null) {
            throw variable.range()
                    .error("The variable %s is already declared on line %d."
                            .formatted(
                                    Diagnostic.quote(variable.name()),
                                    earlier.range().line()));
        }
    }

    /** Takes the given values from the weakest source to the strongest. */
    void assign() {
        inputs.environmentVariables().forEach((name, text) -> {
            // The environment is shared by many jobs, so a name that this one lacks is no mistake.
            if (declared.containsKey(name)) {
                assignText(name, Source.of(Inputs.ENVIRONMENT_PREFIX + name, text));
            }
        });
        for (Source file : inputs.variableFiles()) {
            assignFile(Hcl.isJson(file) ? Hcl.parseConfig(file) : Hcl.parse(file));
        }
        inputs.variables().forEach((name, text) -> assignText(name, Source.of("-var " + name, text)));
    }

    /** Defines each variable in the namespace, then runs the validations, which see them all through the scope. */
    void defineIn(Namespace namespace, Scope scope) {
        for (InputVariable variable : declared.values()) {
            Expression fallback = variable.fallback();
            if (fallback != null && given.containsKey(variable.name())) {
                variable.valueOf(fallback, constants);
            }
            Value value = variable.valueOf(origin(variable), constants);
            namespace.define(variable.name(), () -> value);
        }
        declared.values().forEach(variable -> variable.validate(origin(variable).range(), scope));
    }

    private Expression origin(InputVariable variable) {
        Expression origin = given.getOrDefault(variable.name(), variable.fallback());
        if (origin == null) {
            throw variable.unset();
        }
        return origin;
    }

    private void assignText(String name, Source text) {
        InputVariable variable = declared.get(name);
        if (variable == null) {
            reportUndeclared(name, text.range(0, 0));
        } else {
            given.put(name, variable.given(text, constants));
        }
    }

    private void assignFile(Body file) {
        Shapes.allowBlocks(file, List.of());
        for (Attribute attribute : file.attributes()) {
            if (declared.containsKey(attribute.name())) {
                given.put(attribute.name(), attribute.expression());
            } else {
                reportUndeclared(attribute.name(), attribute.range());
            }
        }
    }

    private void reportUndeclared(String name, SourceRange range) {
        if (inputs.strict()) {
            throw new HclException(undeclared(name, range));
        }
        warnings.add(() -> undeclared(name, range));
    }

    private Diagnostic undeclared(String name, SourceRange range) {
        return new Diagnostic(
                range,
                "A value is given for " + Diagnostic.quote(name) + ", but no such variable is declared.",
                requireNonNullElse(
                        Diagnostic.didYouMean(name, declared.keySet()), "Add a variable block, or drop the value."));
    }
}
