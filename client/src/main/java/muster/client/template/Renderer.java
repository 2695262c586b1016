package muster.client.template;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import muster.client.task.TaskEnvironment;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.client.template.data.ConsulFunctions;
import muster.client.template.data.Inquiry;
import muster.client.template.data.NomadFunctions;
import muster.client.template.function.Helpers;
import muster.client.template.language.Budget;
import muster.client.template.language.Delimiters;
import muster.client.template.language.GoTemplate;
import muster.client.template.language.Library;
import muster.client.template.language.TemplateException;
import muster.client.template.value.Nil;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.task.Template;
import org.jspecify.annotations.Nullable;

/** Turns one {@code template} block into text, with the functions of its task. One thread at a time may use it. */
final class Renderer {
    /**
     * A complete rendering.
     *
     * @param inputs a digest of the source and of all that was read. While it is the same there is nothing to write, even if
     *     the text differs by a time or a salt.
     */
    record Rendering(Bytes content, Bytes inputs) {}

    private final Template spec;
    private final TaskContext task;
    private final TemplateSettings settings;
    private final Inquiry inquiry;
    private final Map<String, Bytes> filesRead = new TreeMap<>();
    private @Nullable GoTemplate parsed;
    private Bytes sourceDigest = Bytes.EMPTY;

    Renderer(Template spec, TaskContext task, TemplateSettings settings, Inquiry inquiry) {
        this.spec = spec;
        this.task = task;
        this.settings = settings;
        this.inquiry = inquiry;
    }

    /** Empty while data is missing. */
    Optional<Rendering> render(TaskEnvironment environment) throws IOException {
        GoTemplate template = template();
        filesRead.clear();
        inquiry.begin(task.token());
        String text;
        try {
            text = template.render(Nil.NIL, functions(environment), spec.errorOnMissingKey(), Budget.usual());
        } catch (TemplateException e) {
            if (inquiry.isComplete()) {
                throw e;
            }
            // It may have tripped over the empty stand-in for what is missing.
            return Optional.empty();
        } finally {
            inquiry.end();
        }
        Bytes[] inputs = Stream.of(List.of(sourceDigest), inquiry.inputs(), filesRead.values())
                .flatMap(Collection::stream)
                .toArray(Bytes[]::new);
        return inquiry.isComplete()
                ? Optional.of(new Rendering(Bytes.copyOf(Utf8.encode(text)), Bytes.sha256(inputs)))
                : Optional.empty();
    }

    /** Has the next rendering read a {@code source} file again. */
    void forgetSource() {
        parsed = null;
    }

    private GoTemplate template() throws IOException {
        if (parsed == null) {
            byte[] source = spec.source().isEmpty() ? Utf8.encode(spec.data()) : read(spec.source());
            parsed = GoTemplate.parse(Utf8.decode(source), new Delimiters(spec.leftDelimiter(), spec.rightDelimiter()));
            sourceDigest = digest(source);
        }
        return parsed;
    }

    private Library functions(TaskEnvironment environment) {
        Library library = Helpers.fresh();
        new ConsulFunctions(inquiry, environment.lookUp("node.unique.name").orElse("")).addTo(library);
        new NomadFunctions(
                        inquiry,
                        task.work().job().namespace(),
                        environment.lookUp("node.region").orElse(""))
                .addTo(library);
        library.add("env", 1, call -> environment.lookUp(call.text(0)).orElse(""));
        library.add("envOrDefault", 2, call -> environment.lookUp(call.text(0)).orElse(call.text(1)));
        library.add(
                "mustEnv",
                1,
                call -> environment
                        .lookUp(call.text(0))
                        .filter(value -> !value.isEmpty())
                        .orElseThrow(() -> new ValueException(
                                "the environment variable %s is unset or empty".formatted(call.text(0)))));
        library.add("file", 1, call -> file(call.text(0)));
        settings.deniedFunctions().forEach(name -> library.refuse(name, "it is on the client's function_denylist"));
        return library;
    }

    private String file(String path) {
        try {
            byte[] content = path.isEmpty() ? new byte[0] : read(path);
            filesRead.put(path, digest(content));
            return Utf8.decode(content);
        } catch (IOException | IllegalArgumentException e) {
            throw new ValueException(TaskFiles.explain(e));
        }
    }

    private byte[] read(String written) throws IOException {
        Path named = Path.of(task.hostEnvironment().interpolate(written));
        if (settings.readsHostFiles() && named.isAbsolute() && Files.exists(named)) {
            return TaskFiles.readWhole(named, written, Values.MOST_CHARACTERS);
        }
        TaskFiles files = new TaskFiles(task);
        return files.read(files.resolve(written), Values.MOST_CHARACTERS)
                .orElseThrow(() -> new IOException(written + " does not exist"
                        + (named.isAbsolute()
                                ? " in the task's folder, and other files need disable_file_sandbox"
                                : "")));
    }

    boolean readsFiles() {
        return !filesRead.isEmpty();
    }

    /** A file that cannot be read at this moment is probably being replaced, and counts as the same. */
    boolean filesHaveChanged() {
        return filesRead.entrySet().stream().anyMatch(file -> {
            try {
                return !digest(read(file.getKey())).equals(file.getValue());
            } catch (IOException e) {
                return false;
            }
        });
    }

    private static Bytes digest(byte[] content) {
        return Bytes.sha256(Bytes.copyOf(content));
    }
}
