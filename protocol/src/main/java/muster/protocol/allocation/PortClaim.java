package muster.protocol.allocation;

/**
 * One port that an allocation holds.
 *
 * @param to the port inside the task's network, or 0
 */
public record PortClaim(String label, String address, int value, int to) {
    /** The port on which a task listens if it has a network of its own. */
    public int inside() {
        return to > 0 ? to : value;
    }
}
