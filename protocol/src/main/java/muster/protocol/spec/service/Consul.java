package muster.protocol.spec.service;

import muster.protocol.spec.field.Field;

public record Consul(
        String namespace, @Field(or = "default") String cluster, String partition) {}
