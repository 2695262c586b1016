package muster.hcl.eval;

import java.util.List;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Conversion;
import muster.hcl.value.Type;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.jspecify.annotations.Nullable;

/** A declared variable. */
record InputVariable(
        String name, @Nullable Type type, @Nullable Expression fallback, List<Block> validations, SourceRange range) {

    /** {@code variable "name" { ... }}. */
    static InputVariable declared(Block block, Scope constants) {
        Shapes.requireLabels(block, 1);
        Shapes.allowArguments(block, List.of("type", "default", "description"));
        Shapes.allowBlocks(block.body(), List.of("validation"));
        Body body = block.body();
        body.attribute("description").ifPresent(given -> constants.evaluate(given.expression(), Value::asString));
        for (Block validation : body.blocks()) {
            Shapes.requireLabels(validation, 0);
            Shapes.allowArguments(validation, List.of("condition", "error_message"));
            Shapes.allowBlocks(validation.body(), List.of());
        }
        try {
            return new InputVariable(
                    block.labels().get(0),
                    body.attribute("type")
                            .map(given -> TypeExpressions.read(given.expression(), constants))
                            .orElse(null),
                    body.attribute("default").map(Attribute::expression).orElse(null),
                    body.blocks(),
                    block.range());
        } catch (ValueException e) {
            throw e.at(block.range());
        }
    }

    /** One line of a {@code variables} block. */
    static InputVariable shorthand(Attribute attribute) {
        return new InputVariable(attribute.name(), null, attribute.expression(), List.of(), attribute.range());
    }

    /** The text of {@code -var} or the environment is taken as it is for a string or a number, else as an expression. */
    Expression given(Source text, Scope constants) {
        Type wanted = effectiveType(constants);
        if (wanted == Type.Primitive.STRING || wanted == Type.Primitive.NUMBER || (type == null && fallback == null)) {
            SourceRange whole = text.range(0, text.text().length());
            try {
                return new Expression.Literal(Value.of(text.text()), whole);
            } catch (ValueException e) {
                throw e.at(whole);
            }
        }
        return Hcl.parseExpression(text);
    }

    /** The value of an expression, in this variable's type. */
    Value valueOf(Expression expression, Scope constants) {
        Type wanted = effectiveType(constants);
        return constants.evaluate(expression, value -> {
            try {
                return Conversion.convert(value, wanted, constants.budget());
            } catch (ValueException e) {
                // A default of ["a"] does not mean that there is always exactly one element.
                if (type == null && !(wanted instanceof Type.Primitive)) {
                    return value;
                }
                throw e.within("The variable " + Diagnostic.quote(name) + " cannot take this value.");
            }
        });
    }

    /** Checks the value that {@code scope} has for this variable, which came from {@code origin}. */
    void validate(SourceRange origin, Scope scope) {
        for (Block validation : validations) {
            Expression message = Shapes.required(validation, "error_message");
            if (!scope.evaluate(Shapes.required(validation, "condition"), Value::asBool)) {
                throw origin.error(
                        "The value of the variable %s fails the validation at %s."
                                .formatted(Diagnostic.quote(name), validation.range()),
                        scope.evaluate(message, Value::asString));
            }
        }
    }

    HclException unset() {
        return range.error(
                "Unset variable " + Diagnostic.quote(name) + ".",
                "Give it a default, or a value with -var, -var-file or " + Inputs.ENVIRONMENT_PREFIX + name + ".");
    }

    /** The declared type, or else that of the default. */
    private Type effectiveType(Scope constants) {
        if (type != null) {
            return type;
        }
        return fallback == null ? Type.Primitive.ANY : constants.evaluate(fallback, Type::of);
    }
}
