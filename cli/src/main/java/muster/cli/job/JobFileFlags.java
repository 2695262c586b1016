package muster.cli.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import muster.cli.api.Json;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import muster.hcl.eval.Inputs;
import muster.hcl.function.FileAccess;
import muster.hcl.job.JobFile;
import muster.hcl.source.Source;
import muster.hcl.syntax.Hcl;
import muster.http.job.JobJson;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.check.InvalidJobException;
import muster.protocol.spec.check.JobReview;
import muster.protocol.spec.field.Draft;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Names a job file and its variables, and reads it. */
final class JobFileFlags {
    @Parameters(paramLabel = "FILE", description = "The job, in HCL or the API's JSON; - is standard input.")
    String file = "";

    @Option(
            names = "-var",
            paramLabel = "NAME=VALUE",
            description = "Sets a variable, as does NOMAD_VAR_NAME. Repeatable.")
    Map<String, String> variables = new TreeMap<>();

    @Option(names = "-var-file", paramLabel = "FILE", description = "Sets variables from a file. Repeatable.")
    List<String> variableFiles = new ArrayList<>();

    @Option(
            names = "-hcl2-strict",
            description = "With =false, variables that the job does not declare are allowed.",
            fallbackValue = "true")
    boolean strict = true;

    /** The file's first character already tells. */
    @Option(names = "-json", hidden = true)
    boolean json;

    /** Checks the job as a server would, since only here can a mistake be given its line. */
    LocalJob read(Terminal terminal) {
        Source source = InputFiles.source(file, terminal);
        return json || Hcl.isJson(source) ? readJson(source) : readHcl(source, terminal);
    }

    /** The words that read the same job again. */
    String asShellWords(List<String> before) {
        List<String> words = new ArrayList<>(before);
        variables.forEach((name, value) -> words.add("-var=" + name + "=" + value));
        variableFiles.forEach(name -> words.add("-var-file=" + name));
        if (!strict) {
            words.add("-hcl2-strict=false");
        }
        words.add(file);
        return Words.forShell(words);
    }

    private LocalJob readJson(Source source) {
        if (!variables.isEmpty() || !variableFiles.isEmpty()) {
            throw new CommandFailure("-var and -var-file work only with a job in HCL");
        }
        JsonNode whole = Json.parse(source);
        JsonNode job = whole.has("Job") ? whole.path("Job") : whole;
        try {
            Draft<JobSpec> draft = JobJson.draft(job);
            return new LocalJob(JobReview.of(draft).accepted().id(), draft, submission(source, "json"));
        } catch (InvalidJobException e) {
            throw new CommandFailure(source.name() + ": " + e.getMessage(), e);
        }
    }

    private LocalJob readHcl(Source source, Terminal terminal) {
        List<Source> given = variableFiles.stream()
                .map(name -> InputFiles.expectingText(name, terminal))
                .toList();
        JobFile read = JobFile.read(source, inputs(given, terminal));
        read.warnings().forEach(warning -> terminal.warn(warning.summary()));
        ObjectNode submission = submission(source, "hcl2")
                .put("Variables", given.stream().map(Source::text).collect(Collectors.joining("\n")))
                .set("VariableFlags", Json.tree(variables));
        return new LocalJob(read.accepted().id(), read.draft(), submission);
    }

    private Inputs inputs(List<Source> given, Terminal terminal) {

        Inputs inputs = Inputs.none()
                .withEnvironment(terminal.environment())
                .withVariables(variables)
                .withFiles(FileAccess.under(Path.of("")));
        for (Source variableFile : given) {
            inputs = inputs.withVariableFile(variableFile);
        }
        return strict ? inputs : inputs.lenient();
    }

    private static ObjectNode submission(Source source, String format) {
        return Json.object().put("Source", source.text()).put("Format", format);
    }
}
