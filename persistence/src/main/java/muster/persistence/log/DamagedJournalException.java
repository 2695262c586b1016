package muster.persistence.log;

/** The journal does not hold what was written to it. */
public final class DamagedJournalException extends RuntimeException {
    private final long index;

    public DamagedJournalException(long index, String problem) {
        super("the journal is damaged at index %d: %s".formatted(index, problem));
        this.index = index;
    }

    /** The first index that cannot be trusted. */
    public long index() {
        return index;
    }
}
