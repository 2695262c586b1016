package muster.protocol.spec.service;

import java.time.Duration;
import muster.protocol.spec.field.Field;

public record CheckRestart(
        int limit, @Field(or = "1s", unset = true) Duration grace, boolean ignoreWarnings) {}
