package muster.protocol.agent;

/**
 * A health check and how it stands.
 *
 * @param serviceId empty for a check of the whole node
 * @param type ttl, http, tcp, script or maintenance
 */
public record LocalCheck(
        String id, String name, String serviceId, String type, String notes, CheckStatus status, String output) {

    public LocalCheck with(CheckStatus changed, String said) {
        return new LocalCheck(id, name, serviceId, type, notes, changed, said);
    }
}
