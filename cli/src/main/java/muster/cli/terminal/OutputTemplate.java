package muster.cli.terminal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import muster.client.template.function.Helpers;
import muster.client.template.function.JsonText;
import muster.client.template.language.Budget;
import muster.client.template.language.Delimiters;
import muster.client.template.language.GoTemplate;
import muster.client.template.language.Library;
import muster.client.template.language.TemplateException;

/** Formats an answer with the Go template of a {@code -t} flag. */
final class OutputTemplate {
    private static final String SPRIG = "sprig_";

    private OutputTemplate() {}

    static String render(String template, JsonNode json) {
        Object data = JsonText.read(json.toString().getBytes(StandardCharsets.UTF_8), true);
        try {
            return GoTemplate.parse(template, Delimiters.USUAL).render(data, functions(), false, Budget.usual());
        } catch (TemplateException e) {
            throw new CommandFailure("the template failed: " + e.getMessage(), e);
        }
    }

    /** Nomad's command line has Sprig's functions without the prefix that they have in a job's templates. */
    private static Library functions() {
        Library all = Helpers.fresh();
        for (String name : all.names()) {
            if (name.startsWith(SPRIG)) {
                all.add(name.substring(SPRIG.length()), requireNonNull(all.find(name)));
            }
        }
        return all;
    }
}
