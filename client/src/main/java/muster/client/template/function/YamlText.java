package muster.client.template.function;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import muster.client.template.value.Dict;
import muster.client.template.value.Floats;
import muster.client.template.value.Nil;
import muster.client.template.value.Struct;
import muster.client.template.value.Utf8;
import muster.client.template.value.ValueException;
import muster.client.template.value.Values;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML 1.1, read into a template's values and written from them. */
final class YamlText {
    private static final Resolver RESOLVER = new Resolver();

    private int elements;

    private YamlText() {}

    /** Leaves dates as they are written. */
    private static final class PlainData extends SafeConstructor {
        PlainData() {
            super(new LoaderOptions());
            yamlConstructors.put(Tag.TIMESTAMP, new ConstructYamlStr());
        }
    }

    static Object read(String text) {
        try {
            return new YamlText().value(new Yaml(new PlainData()).load(text), 0);
        } catch (MarkedYAMLException e) {
            throw new ValueException("the text is not YAML"
                    + (e.getProblemMark() == null
                            ? ""
                            : ", at its line " + (e.getProblemMark().getLine() + 1)));
        } catch (YAMLException | IllegalArgumentException | ClassCastException e) {
            throw new ValueException("the text is not YAML, or is too large");
        }
    }

    /** Counts as it goes, since aliases can make a short text into a huge or endless tree. */
    private Object value(@Nullable Object loaded, int depth) {
        Values.checkCount(++elements);
        if (depth > Values.MOST_DEPTH) {
            throw new ValueException("the YAML is nested more than %d deep".formatted(Values.MOST_DEPTH));
        }
        if (loaded instanceof Map<?, ?> map) {
            Dict dict = new Dict();
            map.forEach((key, element) -> dict.put(Values.text(value(key, depth + 1)), value(element, depth + 1)));
            return dict;
        }
        if (loaded instanceof Collection<?> list) {
            return list.stream().map(element -> value(element, depth + 1)).toList();
        }
        if (loaded instanceof Integer || loaded instanceof Long) {
            return ((Number) loaded).longValue();
        }
        if (loaded instanceof Number number) {
            return number.doubleValue();
        }
        if (loaded instanceof byte[] bytes) {
            return Utf8.decode(bytes);
        }
        return loaded instanceof String || loaded instanceof Boolean ? loaded : Nil.NIL;
    }

    static String write(Object value) {
        DumperOptions options = new DumperOptions();
        options.setSplitLines(false);
        StringWriter out = new StringWriter();
        new Yaml(options).serialize(node(Values.walkable(value)), out);
        return out.toString().strip();
    }

    private static Node node(Object value) {
        if (value instanceof Struct struct) {
            return struct.encoded() != null
                    ? node(struct.encoded())
                    : mapping(struct.fields(), name -> name.toLowerCase(Locale.ROOT));
        }
        if (value instanceof Dict dict) {
            return mapping(dict.entries(), key -> key);
        }
        if (value instanceof List<?> list) {
            return new SequenceNode(Tag.SEQ, list.stream().map(YamlText::node).toList(), FlowStyle.BLOCK);
        }
        if (value instanceof String text) {
            boolean mistakable = !resolved(text).equals(Tag.STR) || text.matches("[yYnN]");
            ScalarStyle style = mistakable
                    ? ScalarStyle.DOUBLE_QUOTED
                    : text.contains("\n") ? ScalarStyle.LITERAL : ScalarStyle.PLAIN;
            return new ScalarNode(Tag.STR, text, null, null, style);
        }
        String text = value == Nil.NIL
                ? "null"
                : value instanceof Double number && Double.isFinite(number) ? Floats.json(number) : Values.text(value);
        return new ScalarNode(resolved(text), text, null, null, ScalarStyle.PLAIN);
    }

    private static Tag resolved(String text) {
        return RESOLVER.resolve(NodeId.scalar, text, true);
    }

    private static Node mapping(Map<String, Object> entries, UnaryOperator<String> naming) {
        List<NodeTuple> tuples = new ArrayList<>();
        entries.forEach((key, element) -> tuples.add(new NodeTuple(node(naming.apply(key)), node(element))));
        return new MappingNode(Tag.MAP, tuples, FlowStyle.BLOCK);
    }
}
