package muster.client.template.data;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.client.template.function.Times;
import muster.client.template.language.Library;
import muster.client.template.value.Arguments;
import muster.client.template.value.Dict;
import muster.client.template.value.Nil;
import muster.client.template.value.Quoting;
import muster.client.template.value.Struct;
import muster.client.template.value.ValueException;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.agent.TemplateQuery.Kind;
import muster.protocol.entity.Ids;

/** The functions that read variables, and the services whose provider is Nomad. */
public final class NomadFunctions {
    private static final Pattern VARIABLE =
            Pattern.compile("/?(?<name>[^@]{0,1024}+)(?:@(?<namespace>[\\w-]{1,128})(?:\\.(?<region>[\\w-]+))?)?");
    private static final String REGION = "(?:@(?<region>[\\w.-]+))?";
    private static final Pattern SERVICE =
            Pattern.compile("(?:(?<tag>[\\w=:./-]{1,1024})\\.)?(?<name>[\\w-]{1,1024}+)" + REGION);
    private static final Pattern SERVICES = Pattern.compile(REGION);

    private final Source source;
    private final String namespace;
    private final String region;

    public NomadFunctions(Source source, String namespace, String region) {
        this.source = source;
        this.namespace = namespace;
        this.region = region;
    }

    public void addTo(Library library) {
        library.add(
                "nomadVar",
                1,
                call -> call.text(0).isEmpty() ? Nil.NIL : items(source.require(query(Kind.VARIABLE, call))));
        library.add(
                "nomadVarExists",
                1,
                call -> !source.read(query(Kind.VARIABLE, call)).isEmpty());
        library.add("nomadVarList", 0, 1, call -> listed(source.read(query(Kind.VARIABLES, call))));
        library.add("nomadVarListSafe", 0, 1, call -> listed(source.require(query(Kind.VARIABLES, call))));
        library.add("nomadService", 1, 3, this::service);
        library.add("nomadServices", 0, 1, call -> {
            parse(SERVICES, call.textOr(0, ""));
            return source.read(new TemplateQuery(Kind.NOMAD_SERVICES, namespace, ""))
                    .elements()
                    .flatMap(group -> group.get("Services").elements())
                    .map(service -> new Struct("NomadServicesSnippet")
                            .with("Name", service.text("ServiceName"))
                            .with("Tags", service.sortedTexts("Tags")))
                    .toList();
        });
    }

    private TemplateQuery query(Kind kind, Arguments call) {
        Matcher parts = parse(VARIABLE, call.textOr(0, ""));
        return new TemplateQuery(kind, requireNonNullElse(parts.group("namespace"), namespace), parts.group("name"));
    }

    private Matcher parse(Pattern form, String written) {
        Matcher parts = form.matcher(written.strip());
        if (!parts.matches()) {
            throw new ValueException("invalid format: " + Quoting.quote(written));
        }
        if (!region.equals(requireNonNullElse(parts.group("region"), region))) {
            throw new ValueException(
                    "a template reads only its own region, %s, not %s".formatted(region, parts.group("region")));
        }
        return parts;
    }

    private static List<Struct> listed(Document variables) {
        return variables.elements().map(NomadFunctions::metadata).toList();
    }

    private static Struct metadata(Document variable) {
        return variable.copyTo(new Struct("NomadVarMeta"), "Namespace", "Path", "CreateIndex", "ModifyIndex")
                .with("CreateTime", Times.value(variable.number("CreateTime")))
                .with("ModifyTime", Times.value(variable.number("ModifyTime")))
                .printedAs(variable.text("Path"));
    }

    private static Dict items(Document variable) {
        Document given = variable.get("Items");
        Dict items = new Dict(item("", ""));
        given.names().forEach(key -> items.put(key, item(key, given.text(key))));
        return items.withMethod("Keys", () -> List.copyOf(given.names()))
                .withMethod(
                        "Values",
                        () -> given.names().stream().map(given::text).sorted().toList())
                .withMethod(
                        "Tuples",
                        () -> given.names().stream()
                                .map(key -> new Struct("NomadVarTuple")
                                        .with("K", key)
                                        .with("V", given.text(key)))
                                .toList())
                .withMethod("ItemsMap", () -> variable.textMap("Items"))
                .withMethod("Metadata", () -> metadata(variable))
                .withMethod(
                        "Parent",
                        () -> metadata(variable).with("Items", items).withMethod("Metadata", () -> metadata(variable)));
    }

    private static Struct item(String key, String value) {
        return new Struct("NomadVarItem")
                .with("Key", key)
                .with("Value", value)
                .printedAs(value)
                .encodedAs(value);
    }

    /** With a count and a key before the name, picks that many by rendezvous hashing, as the API's {@code choose} does. */
    private List<Struct> service(Arguments call) {
        if (call.count() == 2) {
            throw new ValueException("it takes a name, or else a count, a key and a name");
        }
        Matcher parts = parse(SERVICE, call.text(call.count() - 1));
        String tag = parts.group("tag");
        Stream<Document> instances = source.read(new TemplateQuery(Kind.NOMAD_SERVICE, namespace, parts.group("name")))
                .elements()
                .filter(each -> tag == null || each.sortedTexts("Tags").contains(tag));
        if (call.count() == 3) {
            String key = call.text(1);
            instances = instances
                    .sorted(Comparator.comparing(each -> Ids.derivedFrom(key + "|" + each.text("ID"))))
                    .limit(Math.max(0, call.small(0)));
        }
        return instances
                .sorted(Comparator.comparing(each -> each.text("ID")))
                .map(NomadFunctions::instance)
                .toList();
    }

    private static Struct instance(Document instance) {
        Struct struct = new Struct("NomadService")
                .with("ID", instance.text("ID"))
                .with("Name", instance.text("ServiceName"))
                .with("Node", instance.text("NodeID"));
        instance.copyTo(struct, "Address", "Port", "Datacenter").with("Tags", instance.sortedTexts("Tags"));
        return instance.copyTo(struct, "JobID", "AllocID");
    }
}
