package muster.protocol.node;

/** Whether a node can run the tasks of one driver, and if not, why. */
public record DriverInfo(boolean detected, boolean healthy, String description) {}
