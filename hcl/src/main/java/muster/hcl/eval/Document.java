package muster.hcl.eval;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.Source;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Budget;

/**
 * A file with its variables and locals worked out.
 *
 * @param body the file without its {@code variable}, {@code variables} and {@code locals} blocks
 * @param scope has {@code var} and {@code local}, and leaves any other reference as the text {@code ${name}}
 */
public record Document(Body body, Scope scope, List<Diagnostic> warnings) {
    /** Reads a file, and throws {@link HclException} at the first mistake in its syntax, variables or locals. */
    public static Document load(Source source, Inputs inputs) {
        Body file = Hcl.parse(source);
        Budget budget = new Budget();
        Namespace vars = new Namespace("var", budget);
        Namespace locals = new Namespace("local", budget);
        Scope constants = new Scope(Environment.ofConstants(budget));
        Scope scope = new Scope(new Environment(
                Map.of("var", vars, "local", locals), Environment.Unknowns.DEFERRED, inputs.files(), budget));

        Warnings warnings = new Warnings();
        InputVariables variables = new InputVariables(inputs, constants, warnings);
        List<Attribute> localDefinitions = new ArrayList<>();
        List<Block> others = new ArrayList<>();
        for (Block block : file.blocks()) {
            switch (block.type()) {
                case "variable" -> variables.declare(InputVariable.declared(block, constants));
                case "variables" ->
                    assignments(block).forEach(each -> variables.declare(InputVariable.shorthand(each)));
                case "locals" -> localDefinitions.addAll(assignments(block));
                default -> others.add(block);
            }
        }
        variables.assign();
        variables.defineIn(
                vars,
                new Scope(new Environment(Map.of("var", vars), Environment.Unknowns.REFUSED, inputs.files(), budget)));
        resolve(localDefinitions, locals, scope, warnings);
        return new Document(new Body(file.attributes(), others, file.range()), scope, warnings.toList());
    }

    /** A local may use one that comes later. As in Nomad, a second definition holds from where it stands. */
    private static void resolve(List<Attribute> definitions, Namespace locals, Scope scope, Warnings warnings) {
        definitions.forEach(each -> locals.define(each.name(), () -> Evaluator.evaluate(each.expression(), scope)));
        Set<String> seen = new HashSet<>();
        for (Attribute definition : definitions) {
            if (seen.add(definition.name())) {
                locals.get(definition.name());
            } else {
                locals.replace(definition.name(), Evaluator.evaluate(definition.expression(), scope));
                warnings.add(() -> new Diagnostic(
                        definition.range(),
                        "This replaces an earlier local named " + Diagnostic.quote(definition.name()) + ".",
                        "Rename or remove one of the two."));
            }
        }
    }

    private static List<Attribute> assignments(Block block) {
        Shapes.requireLabels(block, 0);
        Shapes.allowBlocks(block.body(), List.of());
        return block.body().attributes();
    }
}
