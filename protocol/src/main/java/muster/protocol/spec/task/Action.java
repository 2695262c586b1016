package muster.protocol.spec.task;

import java.util.List;
import muster.protocol.spec.field.Field;

public record Action(@Field(label = true) String name, String command, List<String> args) {}
