package muster.hcl.eval;

import java.util.ArrayList;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.Body;
import muster.hcl.value.Budget;
import muster.hcl.source.Diagnostic;
import muster.hcl.syntax.Hcl;
import java.util.List;
import java.util.Map;
import muster.hcl.source.Source;

/**
 * A file with its variables and locals worked out.
 *
 * @param body the file without its {@code variable}, {@code variables} and {@code locals} blocks
 * @param scope has {@code var} and {@code local}, and leaves any other reference as the text {@code ${name}}
 */
public record Document(Body body, Scope scope, List<Diagnostic> warnings) {
    /** @throws HclException at the first mistake in the syntax, the variables or the locals */
    public static Document load(Source source, Inputs inputs) {
        Body file = Hcl.parse(source);
        Budget budget = new Budget();
        Namespace vars = new Namespace("var", budget);
        Namespace locals = new Namespace("local", budget);
        Scope constants = new Scope(Environment.ofConstants(budget));
        Scope scope = new Scope(new Environment(
                Map.of("var", vars, "local", locals), Environment.Unknowns.DEFERRED, inputs.files(), budget));

        InputVariables variables = new InputVariables(constants);
        List<Block> others = new ArrayList<>();
        for (Block block : file.blocks()) {
            switch (block.type()) {
                case "variable" -> variables.declare(InputVariable.declared(block, constants));
                case "variables" -> assignments(block).forEach(each -> variables.declare(InputVariable.shorthand(each)));
                case "locals" -> assignments(block)
                        .forEach(each -> locals.define(each.name(), () -> Evaluator.evaluate(each.expression(), scope)));
                default -> others.add(block);
            }
        }
        variables.assign(inputs);
        variables.defineIn(
                vars, new Scope(new Environment(Map.of("var", vars), Environment.Unknowns.REFUSED, inputs.files(), budget)));
        locals.resolveAll();
        return new Document(new Body(file.attributes(), others, file.range()), scope, variables.warnings());
    }

    private static List<Attribute> assignments(Block block) {
        Shapes.requireLabels(block, 0);
        Shapes.allowBlocks(block.body(), List.of());
        return block.body().attributes();
    }
}
