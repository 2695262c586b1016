package muster.protocol.spec.field;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.schema.RecordShape;
import muster.protocol.schema.Shape;
import muster.protocol.schema.VariantShape;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** One field of a block: its names, form and default, as its declaration gives them. */
public final class FieldType {

    /** How a field is written, and what a {@link Draft} holds for it. */
    public enum Form {
        /** A scalar or a list of scalars. A keyword is held as its text. */
        VALUE,
        /** A map of such values, written as a block or as an attribute. */
        MAP,
        /** A map of {@code ConfigValue}s, written as a block of any content. */
        FREE_BLOCK,
        /** A draft. */
        BLOCK,
        /** A list of drafts. */
        BLOCKS,
        /** A map of drafts by label. */
        NAMED_BLOCKS
    }

    private final RecordShape.Component component;
    private final @Nullable Field declared;
    private final String hcl;
    private final String json;
    private final Form form;
    private final @Nullable Object fallback;
    // Read once, since every call of an annotation goes through a proxy.
    private final boolean label;
    private final boolean staysUnset;
    private final boolean emptyBlockByDefault;
    private final List<String> keywords;

    FieldType(RecordShape.Component component) {
        this.component = component;
        declared = component.annotation(Field.class);
        String name = component.name();
        hcl = said(Field::hcl, name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT));
        json = said(Field::json, capitalized(name));
        form = formOf(component.shape());
        String or = said(Field::or, "");
        fallback = or.isEmpty() || form == Form.BLOCK ? null : literal(component.shape(), or);
        label = declared != null && declared.label();
        staysUnset = declared != null && declared.unset();
        emptyBlockByDefault = or.equals(Field.EMPTY_BLOCK);
        keywords = component.shape() instanceof Shape.EnumOf words
                ? words.constants().stream()
                        .map(word -> ((Keyword) word).text())
                        .toList()
                : List.of();
    }

    public String name() {
        return component.name();
    }

    public String hcl() {
        return hcl;
    }

    public String json() {
        return json;
    }

    public boolean inHcl() {
        return !hcl.equals(Field.NONE);
    }

    public boolean inJson() {
        return !json.equals(Field.NONE);
    }

    /** What a diff calls this block, or each block of this list. */
    public String diffName() {
        if (form != Form.BLOCKS && form != Form.NAMED_BLOCKS) {
            return json;
        }
        return said(
                Field::diff,
                Stream.of(hcl.split("_", -1)).map(FieldType::capitalized).collect(Collectors.joining()));
    }

    public Shape shape() {
        return component.shape();
    }

    public Form form() {
        return form;
    }

    public boolean isLabel() {
        return label;
    }

    public boolean hasDefault() {
        return fallback != null;
    }

    public boolean isRequired() {
        return declared != null && declared.required();
    }

    public boolean holdsBlocks() {
        return form == Form.BLOCK || form == Form.BLOCKS || form == Form.NAMED_BLOCKS;
    }

    /** The type of the blocks that this field holds. */
    public BlockType block() {
        return BlockType.of(((RecordShape) element(shape())).type());
    }

    /** The words that this field may hold; empty if it is no keyword. */
    public List<String> keywords() {
        return keywords;
    }

    /** This field of a record. */
    public @Nullable Object of(Record record) {
        return component.of(record);
    }

    /** Whether its default waits until the job is stored. */
    boolean staysUnset() {
        return staysUnset;
    }

    /** The declared default, if there is one. */
    @Nullable
    Object fallback() {
        return emptyBlockByDefault ? Draft.empty(block()) : fallback;
    }

    /** What the field holds when it has neither a value nor a default. */
    @Nullable
    Object zero() {
        return shape() instanceof Shape.EnumOf ? "" : component.absent();
    }

    private String said(Function<Field, String> attribute, String otherwise) {
        String text = declared == null ? "" : attribute.apply(declared);
        return text.isEmpty() ? otherwise : text;
    }

    private static String capitalized(String word) {
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }

    private static Shape element(Shape shape) {
        if (shape instanceof Shape.ListOf list) {
            return list.element();
        }
        return shape instanceof Shape.MapOf map ? map.value() : shape;
    }

    private static Form formOf(Shape shape) {
        boolean map = shape instanceof Shape.MapOf;
        if (element(shape) instanceof RecordShape) {
            return shape instanceof RecordShape ? Form.BLOCK : map ? Form.NAMED_BLOCKS : Form.BLOCKS;
        }
        if (element(shape) instanceof VariantShape) {
            return Form.FREE_BLOCK;
        }
        return map ? Form.MAP : Form.VALUE;
    }

    private static Object literal(Shape shape, String text) {
        if (shape instanceof Shape.ListOf list) {
            return List.of(literal(list.element(), text));
        }
        if (!(shape instanceof Shape.Scalar scalar)) {
            return text;
        }
        return switch (scalar) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INT -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            case DURATION -> Durations.parse(text).orElseThrow();
            default -> text;
        };
    }
}
