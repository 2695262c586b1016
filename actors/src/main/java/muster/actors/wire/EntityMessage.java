package muster.actors.wire;

/** What an entity's actor receives: {@link Submit} from anywhere, and its own signals. */
public interface EntityMessage {}
