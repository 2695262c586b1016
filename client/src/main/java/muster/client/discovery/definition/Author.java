package muster.client.discovery.definition;

/** Who wrote a definition. */
public enum Author {
    /** The agent's own configuration, which alone may run programs. */
    CONFIGURATION,
    API
}
