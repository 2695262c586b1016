package muster.hcl.function;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.hcl.source.Diagnostic;
import muster.hcl.value.Budget;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Sizes;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds a value from the parser's events, so that no tag can name a class and aliases obey the size limit. */
final class YamlReader {
    private static final String MERGE_KEY = "<<";

    private final Parser events;
    private final Budget budget;
    private final Map<String, Value> anchors = new HashMap<>();

    private YamlReader(String text, Budget budget) {
        this.events = new ParserImpl(new StreamReader(text), new LoaderOptions());
        this.budget = budget;
    }

    static Value decode(String text, Budget budget) {
        // The scanner copies a long token again for each kilobyte of it.
        budget.spend(((long) text.length() * text.length()) >> 20);
        try {
            return new YamlReader(text, budget).document();
        } catch (MarkedYAMLException e) {
            throw new ValueException("The YAML is not valid in its row %d: %s."
                    .formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
        } catch (YAMLException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new ValueException("The YAML is not valid: " + e.getMessage() + ".");
        }
    }

    private Value document() {
        events.getEvent();
        if (!takes(Event.ID.DocumentStart)) {
            throw new ValueException("The YAML is empty.");
        }
        Value value = node(0);
        events.getEvent();
        if (!takes(Event.ID.StreamEnd)) {
            throw new ValueException("The YAML holds more than one document.");
        }
        return value;
    }

    private Value node(int depth) {
        Sizes.checkedDepth(depth);
        budget.spend(2);
        NodeEvent event = (NodeEvent) events.getEvent();
        if (event instanceof AliasEvent) {
            Value anchored = anchors.get(event.getAnchor());
            if (anchored == null) {
                throw new ValueException("No finished anchor is named " + Diagnostic.quote(event.getAnchor()) + ".");
            }
            return budget.spendOn(anchored);
        }
        Value value;
        if (event instanceof ScalarEvent scalar) {
            value = YamlScalars.resolve(scalar.getValue(), scalar.getTag(), scalar.isPlain());
        } else {
            value = event.is(Event.ID.SequenceStart) ? sequence(depth + 1) : mapping(depth + 1);
        }
        if (event.getAnchor() != null) {
            anchors.put(event.getAnchor(), value);
        }
        return value;
    }

    private Value sequence(int depth) {
        List<Value> items = new ArrayList<>();
        while (!takes(Event.ID.SequenceEnd)) {
            items.add(node(depth));
        }
        return Sequence.tuple(items);
    }

    private Value mapping(int depth) {
        Map<String, Value> entries = new HashMap<>();
        while (!takes(Event.ID.MappingEnd)) {
            boolean plain = events.peekEvent() instanceof ScalarEvent scalar && scalar.isPlain();
            String key = node(depth).asString();
            Value value = node(depth);
            if (plain && key.equals(MERGE_KEY)) {
                budget.spendOn(value);
                (value instanceof Sequence ? value.asList() : List.of(value))
                        .forEach(merged -> entries.putAll(merged.asMap()));
            } else {
                entries.put(key, value);
            }
        }
        return Mapping.object(entries);
    }

    private boolean takes(Event.ID id) {
        boolean found = events.checkEvent(id);
        if (found) {
            events.getEvent();
        }
        return found;
    }
}
