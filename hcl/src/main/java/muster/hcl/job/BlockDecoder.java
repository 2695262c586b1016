package muster.hcl.job;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import muster.hcl.eval.ScopedBlock;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Draft;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;
import org.jspecify.annotations.Nullable;

/** Decodes a block of any kind into a draft, as its fields are declared. */
final class BlockDecoder {
    private final Mistakes mistakes;
    private final Origins origins;
    private final MapDecoder maps;

    BlockDecoder(Mistakes mistakes, Origins origins) {
        this.mistakes = mistakes;
        this.origins = origins;
        this.maps = new MapDecoder(mistakes, origins);
    }

    Draft<?> decode(BlockType type, ScopedBlock scoped, FieldPath path) {
        Block block = scoped.block();
        Draft<?> draft = Draft.empty(type);
        origins.note(path, block.range());
        label(draft, block);
        block.body().attributes().forEach(attribute -> attribute(draft, scoped, attribute, path));
        Map<String, List<ScopedBlock>> byType = new LinkedHashMap<>();
        for (ScopedBlock inner : maps.blocksOf(scoped)) {
            byType.computeIfAbsent(inner.block().type(), name -> new ArrayList<>())
                    .add(inner);
        }
        byType.values().forEach(blocks -> blocks(draft, block, blocks, path));
        for (FieldType field : type.written()) {
            if (field.isRequired() && block.body().attribute(field.hcl()).isEmpty()) {
                mistakes.add(
                        block.range(),
                        "The " + block.type() + " block needs the argument " + Diagnostic.quote(field.hcl()) + ".",
                        null);
            }
        }
        return draft;
    }

    private void label(Draft<?> draft, Block block) {
        FieldType label = draft.type().label();
        int given = block.labels().size();
        if (label == null) {
            maps.refuseLabels(block);
        } else if (given == 1) {
            draft.put(label, block.labels().get(0));
        } else if (given > 1 || !label.hasDefault()) {
            mistakes.add(
                    block.range(),
                    "A " + block.type() + " block takes one label, and this one has " + given + ".",
                    "Write " + block.type() + " \"name\" { ... }.");
        }
    }

    private void attribute(Draft<?> draft, ScopedBlock parent, Attribute attribute, FieldPath path) {
        String name = attribute.name();
        FieldType field = writable(draft.type(), name);
        if (field == null) {
            unknown(draft.type(), parent.block(), "argument", name, attribute.range());
        } else if (field.form() != FieldType.Form.VALUE && field.form() != FieldType.Form.MAP) {
            mistakes.add(
                    attribute.range(),
                    Diagnostic.quote(name) + " is a block, not an argument.",
                    "Write " + name + " { ... } without \"=\".");
        } else {
            origins.note(path.field(field), attribute.range());
            mistakes.attempt(() -> parent.scope()
                            .evaluate(attribute.expression(), found -> FieldValues.optional(field.shape(), found)))
                    .flatMap(value -> value)
                    .ifPresent(value -> draft.put(field, value));
        }
    }

    private void blocks(Draft<?> draft, Block parent, List<ScopedBlock> blocks, FieldPath path) {
        Block first = blocks.get(0).block();
        String name = first.type();
        FieldType field = writable(draft.type(), name);
        if (field == null) {
            blocks.forEach(each ->
                    unknown(draft.type(), parent, "block", name, each.block().range()));
            return;
        }
        origins.note(path.field(field), first.range());
        switch (field.form()) {
            case VALUE ->
                mistakes.add(
                        first.range(),
                        Diagnostic.quote(name) + " is an argument, not a block.",
                        "Write " + name + " = ... instead.");
            case MAP -> draft.put(field, maps.typed(field, only(blocks, parent), path.field(field)));
            case FREE_BLOCK -> draft.put(field, maps.free(only(blocks, parent), path.field(field)));
            case BLOCK -> draft.put(field, decode(field.block(), only(blocks, parent), path.field(field)));
            case BLOCKS -> draft.put(field, each(field, blocks, path));
            case NAMED_BLOCKS -> draft.put(field, byLabel(blocks, each(field, blocks, path)));
        }
    }

    private List<Draft<?>> each(FieldType field, List<ScopedBlock> blocks, FieldPath path) {
        List<Draft<?>> drafts = new ArrayList<>();
        for (ScopedBlock scoped : blocks) {
            List<String> labels = scoped.block().labels();
            drafts.add(decode(
                    field.block(), scoped, path.block(field, labels.isEmpty() ? null : labels.get(0), drafts.size())));
        }
        return List.copyOf(drafts);
    }

    private SortedMap<String, Draft<?>> byLabel(List<ScopedBlock> blocks, List<Draft<?>> drafts) {
        SortedMap<String, Draft<?>> named = new TreeMap<>();
        for (int i = 0; i < drafts.size(); i++) {
            String label = drafts.get(i).label();
            Block block = blocks.get(i).block();
            if (label != null && named.put(label, drafts.get(i)) != null) {
                mistakes.add(
                        block.range(),
                        "The " + block.type() + " " + Diagnostic.quote(label) + " is already defined.",
                        null);
            }
        }
        return named;
    }

    private ScopedBlock only(List<ScopedBlock> blocks, Block parent) {
        Block first = blocks.get(0).block();
        Optional<Attribute> rival = parent.body().attribute(first.type());
        if (rival.isPresent() || blocks.size() > 1) {
            SourceRange other = rival.map(Attribute::range)
                    .orElseGet(() -> blocks.get(1).block().range());
            boolean firstIsEarlier = first.range().start() <= other.start();
            mistakes.add(
                    firstIsEarlier ? other : first.range(),
                    "The " + parent.type() + " block takes " + Diagnostic.quote(first.type()) + " only once.",
                    "Merge this with the one on line " + (firstIsEarlier ? first.range() : other).line() + ".");
        }
        return blocks.get(0);
    }

    /** A label is no argument, except that a job may set an ID other than its label. */
    private static @Nullable FieldType writable(BlockType type, String name) {
        FieldType field = type.hcl(name);
        return field != null && field.isLabel() && !type.recordClass().equals(JobSpec.class) ? null : field;
    }

    private void unknown(BlockType type, Block parent, String kind, String name, SourceRange range) {
        List<String> known = type.written().stream()
                .map(FieldType::hcl)
                .filter(each -> writable(type, each) != null)
                .toList();
        String nearest = Diagnostic.didYouMean(name, known);
        mistakes.add(
                range,
                "The " + parent.type() + " block has no " + kind + " " + Diagnostic.quote(name) + ".",
                nearest == null ? Homes.cure(name) : nearest);
    }
}
