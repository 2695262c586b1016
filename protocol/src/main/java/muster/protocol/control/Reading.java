package muster.protocol.control;

/**
 * One measurement of the control plane, for {@code /v1/metrics}. Every server gives the same names at all times.
 *
 * @param name dotted, as in {@code nomad.nomad.broker.total_ready}
 * @param counter whether the value only rises
 */
public record Reading(String name, double value, boolean counter) {}
