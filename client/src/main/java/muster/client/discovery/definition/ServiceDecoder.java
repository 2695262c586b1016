package muster.client.discovery.definition;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.protocol.agent.LocalService;
import muster.protocol.spec.ConfigValue;
import org.pcollections.TreePMap;
import org.xbill.DNS.Address;

/** Reads a service in the form that Consul's configuration and API share. */
public final class ServiceDecoder {
    private static final int HIGHEST_NUMBER = 65_535;
    private static final int MOST_META = 64;
    private static final int LONGEST_META_VALUE = 512;
    private static final Pattern META_KEY = Pattern.compile("[\\w-]{1,128}");

    private ServiceDecoder() {}

    /** Throws {@link IllegalArgumentException} naming the field at fault. */
    public static ServiceDefinition decode(ConfigValue value, Author author) {
        Fields fields = Fields.of(value);
        fields.refuse("Muster does not support Consul Connect", "kind", "connect", "proxy");
        fields.refuse("Muster has no Consul namespaces or partitions", "namespace", "partition");
        fields.refuse("Muster does not support it", "socket_path", "locality", "ports");
        fields.accept("token");
        String name = fields.required("name");
        LocalService service = new LocalService(
                fields.text("id", name),
                name,
                fields.texts("tags"),
                address(fields),
                fields.number("port", 0, 0, HIGHEST_NUMBER),
                meta(fields),
                taggedAddresses(fields),
                weights(fields.object("weights")),
                fields.flag("enable_tag_override"));
        if (service.id().startsWith("_nomad-")) {
            throw fields.problem("id", "must not start with _nomad-, which is for the services of jobs");
        }
        List<CheckDefinition> checks = checks(service, fields, author);
        fields.finish();
        return new ServiceDefinition(service, checks);
    }

    private static String address(Fields fields) {
        String address = fields.text("address");
        if (Set.of("0.0.0.0", "::", "[::]").contains(address)) {
            throw fields.problem("address", "must be one that others can reach, not " + address);
        }
        return address;
    }

    private static SortedMap<String, String> meta(Fields fields) {
        SortedMap<String, String> meta = fields.map("meta", Fields::text);
        if (meta.size() > MOST_META) {
            throw fields.problem("meta", "has more than " + MOST_META + " entries");
        }
        meta.forEach((key, value) -> {
            if (!META_KEY.matcher(key).matches() || value.length() > LONGEST_META_VALUE) {
                throw fields.problem(
                        "meta",
                        "entry %s needs a key of up to 128 letters, digits, - and _, and a value of up to %d characters"
                                .formatted(Fields.quote(key), LONGEST_META_VALUE));
            }
        });
        return meta;
    }

    /** A numeric address also serves the networks for which none is given. */
    private static SortedMap<String, LocalService.TaggedAddress> taggedAddresses(Fields fields) {
        SortedMap<String, LocalService.TaggedAddress> given =
                fields.map("tagged_addresses", ServiceDecoder::taggedAddress);
        String address = address(fields);
        boolean v6 = Address.toByteArray(address, Address.IPv6) != null;
        if (!v6 && !Address.isDottedQuad(address)) {
            return given;
        }
        var own = new LocalService.TaggedAddress(address, fields.number("port", 0, 0, HIGHEST_NUMBER));
        String family = v6 ? "_ipv6" : "_ipv4";
        return TreePMap.from(Map.of("lan" + family, own, "wan" + family, own)).plusAll(given);
    }

    private static LocalService.TaggedAddress taggedAddress(Fields owner, String tag) {
        Fields fields = owner.object(tag);
        var address =
                new LocalService.TaggedAddress(fields.text("address"), fields.number("port", 0, 0, HIGHEST_NUMBER));
        fields.finish();
        return address;
    }

    private static LocalService.Weights weights(Fields fields) {
        if (fields.isEmpty()) {
            return LocalService.Weights.DEFAULT;
        }
        var weights = new LocalService.Weights(
                fields.number("passing", 1, 1, HIGHEST_NUMBER), fields.number("warning", 1, 0, HIGHEST_NUMBER));
        fields.finish();
        return weights;
    }

    private static List<CheckDefinition> checks(LocalService service, Fields fields, Author author) {
        List<Fields> written = Stream.concat(fields.objects("check").stream(), fields.objects("checks").stream())
                .filter(check -> !check.isEmpty())
                .toList();
        Map<String, CheckDefinition> checks = new LinkedHashMap<>();
        for (Fields one : written) {
            String usualId = "service:" + service.id() + (written.size() == 1 ? "" : ":" + (checks.size() + 1));
            CheckDefinition check = CheckDecoder.decodeWithin(service, usualId, one, author);
            if (checks.put(check.id(), check) != null) {
                throw one.problem("id", Fields.quote(check.id()) + " is that of another check too");
            }
        }
        return List.copyOf(checks.values());
    }
}
