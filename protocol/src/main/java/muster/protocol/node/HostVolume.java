package muster.protocol.node;

/** A folder or file of a node that its configuration offers to jobs. */
public record HostVolume(String path, boolean readOnly) {}
