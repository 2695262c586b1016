package muster.hcl.eval;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.hcl.function.FileAccess;
import muster.hcl.source.Source;

/**
 * What a file is given from outside. For one variable, {@code variables} beats the variable files, a later file
 * beats an earlier one, and all beat the environment.
 *
 * @param strict whether a value given for a variable that is not declared is an error rather than a warning
 */
public record Inputs(
        Map<String, String> variables,
        List<Source> variableFiles,
        Map<String, String> environmentVariables,
        Optional<FileAccess> files,
        boolean strict) {
    static final String ENVIRONMENT_PREFIX = "NOMAD_VAR_";

    /** No values, and no access to files. */
    public static Inputs none() {
        return new Inputs(Map.of(), List.of(), Map.of(), Optional.empty(), true);
    }

    /** The values of {@code -var name=value}. */
    public Inputs withVariables(Map<String, String> given) {
        return new Inputs(new TreeMap<>(given), variableFiles, environmentVariables, files, strict);
    }

    /** Adds a file of {@code name = value} lines, or a JSON object. */
    public Inputs withVariableFile(Source file) {
        List<Source> all =
                Stream.concat(variableFiles.stream(), Stream.of(file)).toList();
        return new Inputs(variables, all, environmentVariables, files, strict);
    }

    /** Keeps the {@code NOMAD_VAR_name} entries of a process's environment, by name. */
    public Inputs withEnvironment(Map<String, String> environment) {
        Map<String, String> picked = new TreeMap<>();
        environment.forEach((name, value) -> {
            if (name.startsWith(ENVIRONMENT_PREFIX)) {
                picked.put(name.substring(ENVIRONMENT_PREFIX.length()), value);
            }
        });
        return new Inputs(variables, variableFiles, picked, files, strict);
    }

    public Inputs withFiles(FileAccess access) {
        return new Inputs(variables, variableFiles, environmentVariables, Optional.of(access), strict);
    }

    public Inputs lenient() {
        return new Inputs(variables, variableFiles, environmentVariables, files, false);
    }
}
