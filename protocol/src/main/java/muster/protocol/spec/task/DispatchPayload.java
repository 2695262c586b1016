package muster.protocol.spec.task;

public record DispatchPayload(String file) {}
