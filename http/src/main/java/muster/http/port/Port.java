package muster.http.port;

import muster.http.edge.Admission;
import muster.http.edge.Usage;

/**
 * What a listener counts.
 *
 * @param connections admits its connections
 * @param parking admits its blocking queries and streams. Ports that serve the same routes share one.
 */
public record Port(String name, Admission connections, Admission parking, Traffic traffic, Usage usage) {}
