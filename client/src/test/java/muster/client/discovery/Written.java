package muster.client.discovery;

import muster.client.discovery.definition.Author;
import muster.client.discovery.definition.CheckDecoder;
import muster.client.discovery.definition.CheckDefinition;
import muster.client.discovery.definition.JsonValues;
import muster.client.discovery.definition.ServiceDecoder;
import muster.client.discovery.definition.ServiceDefinition;
import muster.client.discovery.definition.WatchDecoder;
import muster.client.discovery.definition.WatchSpec;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.ConfigValue;

/** Definitions from JSON in which single quotes stand for double ones. */
public final class Written {
    private Written() {}

    private static ConfigValue json(String text) {
        return JsonValues.parse(Bytes.utf8(text.replace('\'', '"')));
    }

    public static ServiceDefinition service(String text) {
        return ServiceDecoder.decode(json(text), Author.API);
    }

    public static CheckDefinition check(String text) {
        return CheckDecoder.decode(json(text), Author.CONFIGURATION);
    }

    public static WatchSpec watch(String text) {
        return WatchDecoder.decode(json(text));
    }
}
