package muster.client.driver;

import java.util.SortedMap;

/**
 * Where a task is in a network that its driver gave it.
 *
 * @param ports by label, those that the driver's own config maps
 * @param advertised whether its services use this address unless they say otherwise
 */
public record TaskAddress(String ip, SortedMap<String, Integer> ports, boolean advertised) {}
