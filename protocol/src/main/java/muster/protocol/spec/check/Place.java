package muster.protocol.spec.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.field.BlockType;
import muster.protocol.spec.field.Copyable.Accessor;
import muster.protocol.spec.field.FieldPath;
import muster.protocol.spec.field.FieldType;
import muster.protocol.text.Durations;

/** A block under review: its value, its path, and where findings about it go. */
final class Place<R extends Record> {
    private final R value;
    private final FieldPath path;
    private final List<Problem> errors;
    private final List<Problem> warnings;

    private Place(R value, FieldPath path, List<Problem> errors, List<Problem> warnings) {
        this.value = value;
        this.path = path;
        this.errors = errors;
        this.warnings = warnings;
    }

    static Findings review(JobSpec job, Consumer<Place<JobSpec>> rules) {
        Place<JobSpec> root = new Place<>(job, FieldPath.JOB, new ArrayList<>(), new ArrayList<>());
        rules.accept(root);
        return new Findings(root.errors, root.warnings);
    }

    R value() {
        return value;
    }

    /** Reviews a block, if it is there. */
    <B extends Record> void block(Accessor<R, B> field, Consumer<Place<B>> rules) {
        B block = field.of(value);
        if (block != null) {
            rules.accept(new Place<>(block, pathOf(field), errors, warnings));
        }
    }

    <B extends Record> void each(Accessor<R, List<B>> field, Consumer<Place<B>> rules) {
        List<B> blocks = field.present(value);
        for (int i = 0; i < blocks.size(); i++) {
            B block = blocks.get(i);
            FieldPath at = path.block(typeOf(field), BlockType.labelOf(block), i);
            rules.accept(new Place<>(block, at, errors, warnings));
        }
    }

    void error(String message) {
        errors.add(new Problem(path, message));
    }

    void error(Accessor<R, ?> field, String message) {
        errors.add(new Problem(pathOf(field), message));
    }

    /** An error about one key of a map. */
    void error(Accessor<R, ?> field, String key, String message) {
        errors.add(new Problem(pathOf(field).field(key), message));
    }

    void warn(Accessor<R, ?> field, String message) {
        warnings.add(new Problem(pathOf(field), message));
    }

    void require(boolean holds, Accessor<R, ?> field, String message) {
        if (!holds) {
            error(field, message);
        }
    }

    void required(Accessor<R, String> field) {
        require(!field.present(value).isEmpty(), field, "is required");
    }

    void atLeast(Accessor<R, ? extends Number> field, long least) {
        long number = field.present(value).longValue();
        require(number >= least, field, "must be at least " + least + ", not " + number);
    }

    void between(Accessor<R, ? extends Number> field, long least, long most) {
        long number = field.present(value).longValue();
        require(number >= least && number <= most, field, "must be from " + least + " to " + most + ", not " + number);
    }

    void notShorter(Accessor<R, Duration> field, Duration least) {
        Duration duration = field.of(value);
        if (duration != null && duration.compareTo(least) < 0) {
            error(field, "must be at least " + Durations.format(least) + ", not " + Durations.format(duration));
        }
    }

    void positive(Accessor<R, Duration> field) {
        Duration duration = field.present(value);
        require(
                duration.compareTo(Duration.ZERO) > 0,
                field,
                "must be longer than 0s, not " + Durations.format(duration));
    }

    /** Requires one duration of this block to be shorter than another. */
    void shorterThan(Accessor<R, Duration> field, Accessor<R, Duration> bound) {
        if (field.present(value).compareTo(bound.present(value)) >= 0) {
            error(
                    field,
                    "must be shorter than %s, but %s is not shorter than %s"
                            .formatted(
                                    typeOf(bound).hcl(),
                                    Durations.format(field.present(value)),
                                    Durations.format(bound.present(value))));
        }
    }

    void oneOf(Accessor<R, String> field, List<String> known) {
        if (!known.contains(field.present(value))) {
            error(field, Wording.notOneOf(field.present(value), known));
        }
    }

    /** Requires the names of a field's blocks to differ. */
    void distinct(Accessor<R, ?> field, Stream<String> names) {
        Set<String> seen = new HashSet<>();
        names.filter(name -> !seen.add(name))
                .distinct()
                .forEach(name -> error(field, Wording.quote(name) + " is defined more than once"));
    }

    /** Whether a field holds anything but null, zero or nothing. */
    boolean isSet(Accessor<R, ?> field) {
        Object held = field.of(value);
        return held != null && !held.equals(typeOf(field).shape().empty());
    }

    private FieldType typeOf(Accessor<R, ?> field) {
        return BlockType.of(value.getClass()).field(field);
    }

    private FieldPath pathOf(Accessor<R, ?> field) {
        return path.field(typeOf(field));
    }
}
