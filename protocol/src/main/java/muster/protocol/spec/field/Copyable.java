package muster.protocol.spec.field;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A record that can be copied with one component changed: {@code job.with(JobSpec::priority, 70)}. */
public interface Copyable<R extends Record & Copyable<R>> {

    /** A method reference to a component's accessor. Being serializable is what lets it tell its name. */
    @FunctionalInterface
    interface Accessor<R, V> extends Serializable {
        @Nullable
        V of(R record);

        /** For a component that is never null. */
        default V present(R record) {
            return requireNonNull(of(record));
        }
    }

    default <V> R with(Accessor<R, V> component, @Nullable V value) {
        return Copies.with(Copies.self(this), component, value);
    }

    default <V> R edit(Accessor<R, V> component, UnaryOperator<V> change) {
        return with(component, change.apply(component.present(Copies.self(this))));
    }
}
