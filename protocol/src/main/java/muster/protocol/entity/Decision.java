package muster.protocol.entity;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an entity makes of a command: events, which may be none, or a refusal. */
public record Decision<S>(List<Event<S>> events, @Nullable Refusal refusal) {

    public static <S> Decision<S> emit(Event<S> event) {
        return new Decision<>(List.of(event), null);
    }

    public static <S> Decision<S> emit(List<? extends Event<S>> events) {
        return new Decision<>(List.copyOf(events), null);
    }

    public static <S> Decision<S> unchanged() {
        return new Decision<>(List.of(), null);
    }

    public static <S> Decision<S> refuse(Refusal.Code code, String message) {
        return new Decision<>(List.of(), new Refusal(code, message));
    }

    /** This decision with one more event, unless it is a refusal. */
    public Decision<S> and(Event<S> event) {
        return refusal != null
                ? this
                : emit(Stream.concat(events.stream(), Stream.of(event)).toList());
    }
}
