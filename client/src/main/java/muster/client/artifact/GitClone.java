package muster.client.artifact;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.discovery.run.Attempt;
import muster.client.discovery.run.Script;
import muster.protocol.spec.task.ArtifactSource;

/**
 * Clones a repository with the node's own {@code git}.
 *
 * @param staging a private folder for the clone and its key
 * @param mayReadHost whether the repository may be a folder of the node
 */
record GitClone(
        ArtifactSource source,
        Path staging,
        ArtifactSettings settings,
        boolean insecure,
        boolean mayReadHost,
        Attempt attempt) {
    private static final int OUTPUT_BYTES = 600;
    private static final Pattern INHERITED =
            Pattern.compile("PATH|HOME|(?i:(https?|no|all)_proxy)|SSL_CERT_(FILE|DIR)");

    void into(Path folder) throws IOException {
        String ref = source.option("ref");
        String depth = source.option("depth");
        if (ref.startsWith("-") || source.url().startsWith("-") || !depth.matches("\\d{0,9}")) {
            throw new IOException("its URL and ref must not start with a dash, and its depth must be a number");
        }
        List<String> shallow = depth.matches("0*") ? List.of() : List.of("--depth", depth);
        List<String> clone = new ArrayList<>(List.of("clone", "--quiet", "--no-hardlinks"));
        clone.addAll(shallow);
        if (!ref.isEmpty()) {
            clone.addAll(shallow.isEmpty() ? List.of("--no-checkout") : List.of("--branch", ref));
        }
        clone.addAll(List.of("--", source.url(), folder.toString()));
        git(staging, clone);
        if (!ref.isEmpty() && shallow.isEmpty()) {
            git(folder, List.of("checkout", "--quiet", "--force", ref, "--"));
        }
        if (Files.exists(folder.resolve(".gitmodules"))) {
            git(folder, List.of("submodule", "update", "--quiet", "--init", "--recursive"));
        }
    }

    private void git(Path folder, List<String> arguments) throws IOException {
        ProcessBuilder command = Script.of(
                        Stream.concat(Stream.of("git"), arguments.stream()).toList())
                .directory(folder.toFile());
        configure(command.environment());
        Process process;
        try {
            process = command.start();
        } catch (IOException e) {
            throw new IOException("git is not installed on this node", e);
        }
        Script.Exit exit = Script.await(process, attempt, OUTPUT_BYTES);
        if (exit.code() != 0) {
            String said = exit.output().strip().replaceAll("//[^/\\s]*@", "//").replaceAll("\\s+", " ");
            throw new IOException("git %s failed: %s".formatted(arguments.get(0), said));
        }
    }

    private void configure(Map<String, String> environment) throws IOException {
        environment
                .keySet()
                .removeIf(name -> !INHERITED.matcher(name).matches()
                        && !settings.passedVariables().contains(name));
        environment.put("GIT_TERMINAL_PROMPT", "0");
        // Other transports, such as ext, run commands. Submodules are held to the list too.
        environment.put("GIT_ALLOW_PROTOCOL", "http:https:ssh:git" + (mayReadHost ? ":file" : ""));
        if (insecure) {
            environment.put("GIT_SSL_NO_VERIFY", "1");
        }
        String ssh = environment.getOrDefault("GIT_SSH_COMMAND", "ssh") + " -o BatchMode=yes";
        if (!source.option("sshkey").isEmpty()) {
            Path key = staging.resolve("key");
            Files.write(key, Base64.getMimeDecoder().decode(source.option("sshkey")));
            Files.setAttribute(key, "unix:mode", 0b110_000_000);
            // The command goes through a shell, and the path holds the task's name.
            environment.put("MUSTER_SSH_KEY", key.toString());
            ssh += " -o IdentitiesOnly=yes -i \"$MUSTER_SSH_KEY\"";
        }
        environment.put("GIT_SSH_COMMAND", ssh);
    }
}
