package muster.protocol.agent;

/**
 * Something that a template reads. It is no narrower than this, by tag or by health, so that more templates share it.
 *
 * @param namespace empty for what is Consul's
 * @param name of a key, service, node or variable, or a prefix of such names
 */
public record TemplateQuery(Kind kind, String namespace, String name) {

    /** The answer is the JSON of the API's read of the same thing, with {@code null} for what is absent. */
    public enum Kind {
        KEY,
        KEY_TREE,
        SERVICES,
        SERVICE,
        NODES,
        NODE,
        DATACENTERS,
        VARIABLE,
        VARIABLES,
        NOMAD_SERVICES,
        NOMAD_SERVICE
    }
}
