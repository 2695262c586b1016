package muster.protocol.entity;

/** Names one entity. Its text form, such as {@code job/default/web}, is the one that the audit log shows. */
public record EntityId(EntityKind kind, String key) implements Comparable<EntityId> {

    public static EntityId parse(String text) {
        int slash = text.indexOf('/');
        String label = slash < 0 ? text : text.substring(0, slash);
        for (EntityKind kind : EntityKind.values()) {
            if (kind.label().equals(label)) {
                return new EntityId(kind, slash < 0 ? "" : text.substring(slash + 1));
            }
        }
        throw new IllegalArgumentException("\"%s\" is no kind of entity".formatted(label));
    }

    @Override
    public int compareTo(EntityId other) {
        return kind == other.kind ? key.compareTo(other.key) : kind.compareTo(other.kind);
    }

    @Override
    public String toString() {
        return key.isEmpty() ? kind.label() : kind.label() + "/" + key;
    }
}
