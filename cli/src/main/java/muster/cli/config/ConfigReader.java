package muster.cli.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import muster.hcl.eval.Scope;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;

/** Reads configuration files in order, gathering every mistake and every key that will have no effect. */
public final class ConfigReader {
    private static final SortedSet<String> KNOWN_PATHS = knownPaths();

    private final List<Diagnostic> mistakes = new ArrayList<>();
    private final SortedMap<String, String> warningsByPath = new TreeMap<>();
    private Configuration merged;

    public record Result(Configuration configuration, List<String> warnings) {}

    private ConfigReader(Configuration base) {
        merged = base;
    }

    /** Throws {@link HclException} with every mistake, each with its file and line */
    public static Result read(Configuration base, List<Source> files) {
        return read(base, files, List.of());
    }

    /** From the files of a Consul agent, only watches, services and checks are taken. */
    public static Result read(Configuration base, List<Source> files, List<Source> consulFiles) {
        ConfigReader reader = new ConfigReader(base);
        reader.readConsulFiles(consulFiles);
        files.forEach(file -> reader.noting(() -> reader.readBlock("", Hcl.parseConfig(file))));
        if (!reader.mistakes.isEmpty()) {
            throw new HclException(reader.mistakes);
        }
        return new Result(reader.merged, List.copyOf(reader.warningsByPath.values()));
    }

    private void readConsulFiles(List<Source> files) {
        SortedSet<String> ignored = new TreeSet<>();
        files.forEach(file -> noting(() -> {
            Body body = Hcl.parseConfig(file);
            firstMentions(body).keySet().forEach(name -> {
                Key<?> key = Keys.byPath().get(name);
                if (key != null && key.merge() == Key.Merge.BLOCKS) {
                    noting(() -> readDefinitions(key, body));
                } else {
                    ignored.add(name);
                }
            });
        }));
        if (!ignored.isEmpty()) {
            warningsByPath.put(
                    "-consul-config",
                    "-consul-config loads only watches, services and checks, so these have no effect: "
                            + String.join(", ", ignored));
        }
    }

    private void readDefinitions(Key<?> key, Body body) {
        List<Value> definitions = new ArrayList<>();
        for (Block block : BlockForms.blocks(body, key.path(), 0)) {
            noting(() -> {
                Value definition = objectOf(block.body());
                try {
                    requireNonNull(key.reader().apply(Sequence.list(List.of(definition))));
                } catch (ValueException e) {
                    throw e.within("Bad entry in \"" + key.path() + "\":")
                            .at(block.body().range());
                }
                definitions.add(definition);
            });
        }
        merged = merged.with(key, Sequence.list(definitions));
    }

    /** Nested blocks become lists of objects. */
    private static Value objectOf(Body body) {
        Map<String, Value> entries = new HashMap<>();
        body.attributes().forEach(attribute -> entries.put(attribute.name(), evaluate(attribute)));
        body.blocks().stream()
                .map(Block::type)
                .distinct()
                .forEach(type -> entries.put(
                        type,
                        Sequence.list(BlockForms.blocks(body, type, 0).stream()
                                .map(block -> objectOf(block.body()))
                                .toList())));
        return Mapping.object(entries);
    }

    private void readBlock(String prefix, Body body) {
        firstMentions(body).forEach((name, range) -> noting(() -> readEntry(prefix, name, range, body)));
    }

    private void readEntry(String prefix, String name, SourceRange range, Body body) {
        String path = prefix + name;
        Key<?> key = Keys.byPath().get(path);
        Optional<ForeignKeys.Treatment> foreign = ForeignKeys.treatment(path);
        if (key != null) {
            readKey(key, name, range, body);
        } else if (foreign.isPresent()) {
            treat(path, foreign.get(), range, body.attribute(name));
        } else if (!namesIn(path + ".").isEmpty()) {
            BlockForms.blocks(body, name, 0).forEach(block -> readBlock(path + ".", block.body()));
        } else {
            throw range.error("Unknown key " + Diagnostic.quote(path) + ".", cure(prefix, name));
        }
    }

    private void readKey(Key<?> key, String name, SourceRange range, Body body) {
        if (key.merge() == Key.Merge.BLOCKS) {
            readDefinitions(key, body);
            return;
        }
        if (key.merge() == Key.Merge.BY_NAME) {
            BlockForms.blocks(body, name, 0).forEach(block -> readPairs(key, "", block.body()));
            return;
        }
        if (!body.blocks(name).isEmpty()) {
            throw range.error("\"" + key.path() + "\" is not a block.", "Write " + name + " = ...");
        }
        body.attributes().stream()
                .filter(attribute -> attribute.name().equals(name))
                .forEach(attribute -> set(key, evaluate(attribute), attribute));
    }

    /** Nested blocks give dotted names, which is how Nomad reads them too. */
    private void readPairs(Key<?> key, String prefix, Body body) {
        firstMentions(body).keySet().forEach(name -> {
            Optional<Attribute> pair =
                    body.attribute(name).filter(attribute -> !(evaluate(attribute) instanceof Mapping));
            if (pair.isPresent()) {
                set(key, Mapping.object(Map.of(prefix + name, evaluate(pair.get()))), pair.get());
            } else {
                BlockForms.blocks(body, name, 0).forEach(block -> readPairs(key, prefix + name + ".", block.body()));
            }
        });
    }

    private void set(Key<?> key, Value value, Attribute written) {
        try {
            merged = merged.with(key, value);
        } catch (ValueException e) {
            throw e.within("Bad value for \"" + key.path() + "\".")
                    .at(written.expression().range());
        }
    }

    private void treat(String path, ForeignKeys.Treatment treatment, SourceRange range, Optional<Attribute> written) {
        switch (treatment.stance()) {
            case NEEDLESS -> {}
            case IGNORED ->
                warningsByPath.putIfAbsent(
                        path, "%s: \"%s\" has no effect: %s".formatted(range, path, treatment.reason()));
            case REFUSED_IF_ON -> {
                if (written.map(ConfigReader::evaluate)
                        .filter(ConfigReader::isOff)
                        .isEmpty()) {
                    throw range.error("Refusing \"%s\": %s.".formatted(path, treatment.reason()));
                }
            }
        }
    }

    private static boolean isOff(Value value) {
        if (value instanceof Sequence list) {
            return list.asList().isEmpty();
        }
        return value.isNull()
                || List.of(Value.of(false), Value.of("false"), Value.of("")).contains(value);
    }

    private static Value evaluate(Attribute attribute) {
        return Scope.constants().evaluate(attribute.expression());
    }

    private void noting(Runnable step) {
        try {
            step.run();
        } catch (HclException e) {
            mistakes.addAll(e.diagnostics());
        }
    }

    /** Names in the order of the file, however each is written. */
    private static Map<String, SourceRange> firstMentions(Body body) {
        Map<String, SourceRange> mentions = new LinkedHashMap<>();
        Stream.concat(
                        body.attributes().stream().map(attribute -> Map.entry(attribute.name(), attribute.range())),
                        body.blocks().stream().map(block -> Map.entry(block.type(), block.range())))
                .sorted(Comparator.comparingInt(mention -> mention.getValue().start()))
                .forEach(mention -> mentions.putIfAbsent(mention.getKey(), mention.getValue()));
        return mentions;
    }

    /** A key in the wrong block is as common a slip as a misspelt one. */
    private static String cure(String prefix, String name) {
        List<String> elsewhere = KNOWN_PATHS.stream()
                .filter(path -> path.equals(name) || path.endsWith("." + name))
                .toList();
        String nearest = Diagnostic.didYouMean(name, namesIn(prefix));
        if (!elsewhere.isEmpty() && (nearest == null || elsewhere.size() == 1)) {
            return "It belongs elsewhere: " + String.join(", ", elsewhere) + ".";
        }
        return requireNonNullElse(nearest, "The keys are listed in docs/configuration.md.");
    }

    private static List<String> namesIn(String prefix) {
        return KNOWN_PATHS.stream()
                .filter(path -> path.startsWith(prefix))
                .map(path -> path.substring(prefix.length()).split("\\.", 2)[0])
                .distinct()
                .toList();
    }

    private static SortedSet<String> knownPaths() {
        SortedSet<String> paths = new TreeSet<>(Keys.byPath().keySet());
        paths.addAll(ForeignKeys.paths());
        return paths;
    }
}
