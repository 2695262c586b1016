package muster.hcl.acl;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.Attribute;
import muster.hcl.syntax.Block;
import muster.hcl.syntax.BlockForms;
import muster.hcl.syntax.Body;
import muster.hcl.syntax.Expression;
import muster.hcl.syntax.Hcl;
import muster.hcl.value.Value;
import muster.protocol.acl.Capability;
import muster.protocol.acl.Grant;
import muster.protocol.acl.Realm;
import muster.protocol.job.JobId;

/** Reads the rules of a policy, in HCL or JSON: Nomad's blocks, and Consul's for keys, services, sessions and events. */
public final class PolicyFile {
    private static final String PREFIX = "_prefix";
    private static final String POLICY = "policy";
    private static final String CAPABILITIES = "capabilities";
    private static final String VARIABLES = "variables";
    private static final Pattern NAME = Pattern.compile("[\\w*-]{1,128}");
    private static final Pattern VOLUME = Pattern.compile("[\\w.*-]{1,128}");
    private static final SortedMap<String, Realm> BLOCKS = new TreeMap<>();

    static {
        for (Realm realm : EnumSet.complementOf(EnumSet.of(Realm.VARIABLES))) {
            BLOCKS.put(realm.name().toLowerCase(Locale.ROOT), realm);
        }
        for (Realm realm : List.of(Realm.KEY, Realm.SERVICE, Realm.SESSION, Realm.EVENT, Realm.NODE, Realm.AGENT)) {
            BLOCKS.put(realm.name().toLowerCase(Locale.ROOT) + PREFIX, realm);
        }
    }

    private final List<Grant> grants = new ArrayList<>();

    private PolicyFile() {}

    /** Throws {@link HclException}, which names the line, at the first mistake. */
    public static List<Grant> read(Source source) {
        Body body = Hcl.parseConfig(source);
        allowOnly(body, BLOCKS.keySet());
        PolicyFile file = new PolicyFile();
        BLOCKS.forEach((type, realm) -> BlockForms.blocks(body, type, 0).forEach(block -> file.read(realm, block)));
        if (file.grants.isEmpty() && !source.text().isBlank()) {
            throw body.range()
                    .error(
                            "This policy has no rule.",
                            "Write one, such as namespace \"default\" { policy = \"read\" }.");
        }
        return List.copyOf(file.grants);
    }

    /** A block with a name arrives as one that holds nothing but a block of that name. */
    private void read(Realm realm, Block outer) {
        Body body = outer.body();
        boolean unnamed = body.attributes().stream().anyMatch(PolicyFile::isPlain)
                || (body.attributes().isEmpty() && body.blocks().isEmpty())
                || BlockForms.blocks(body, VARIABLES, 0).stream()
                        .anyMatch(inner -> names(inner.body()).contains("path"));
        if (unnamed) {
            rule(realm, wholeOf(realm, outer), outer);
            return;
        }
        Body around = new Body(List.of(), List.of(outer), body.range());
        for (Block block : BlockForms.blocks(around, outer.type(), 1)) {
            rule(realm, patternOf(realm, block), block);
        }
    }

    private static boolean isPlain(Attribute attribute) {
        Expression value = attribute.expression();
        return value instanceof Expression.Literal
                || (value instanceof Expression.Tuple list
                        && list.items().stream().allMatch(Expression.Literal.class::isInstance));
    }

    private static String wholeOf(Realm realm, Block block) {
        if (realm == Realm.NAMESPACE) {
            return JobId.DEFAULT_NAMESPACE;
        }
        if (block.type().endsWith(PREFIX)
                || !EnumSet.range(Realm.NODE, Realm.PLUGIN).contains(realm)) {
            throw block.range()
                    .error(
                            "This %s block lacks a name.".formatted(block.type()),
                            "Write %s \"name\" { ... }.".formatted(block.type()));
        }
        return "";
    }

    private static String patternOf(Realm realm, Block block) {
        String name = block.labels().get(0);
        boolean prefix = block.type().endsWith(PREFIX);
        boolean valid = switch (realm) {
            case NAMESPACE, NODE_POOL -> NAME.matcher(name).matches();
            case HOST_VOLUME -> VOLUME.matcher(name).matches();
            case OPERATOR, QUOTA, PLUGIN -> false;
            default -> prefix ? !name.contains("*") : !name.isEmpty();
        };
        if (!valid || name.startsWith("/")) {
            throw block.range()
                    .error("%s cannot be the name of this %s block.".formatted(Diagnostic.quote(name), block.type()));
        }
        return prefix ? name + "*" : name;
    }

    private void rule(Realm realm, String pattern, Block block) {
        Body body = block.body();
        List<String> settings = new ArrayList<>(List.of(POLICY));
        if (!PolicyVocabulary.capabilities(realm).isEmpty()) {
            settings.add(CAPABILITIES);
        }
        if (realm == Realm.NAMESPACE) {
            settings.add(VARIABLES);
        }
        allowOnly(body, settings);
        List<Capability> capabilities = capabilities(realm, body);
        List<Block> variables = BlockForms.blocks(body, VARIABLES, 0);
        if (capabilities.isEmpty()
                && variables.isEmpty()
                && body.attribute(CAPABILITIES).isEmpty()) {
            throw block.range()
                    .error(
                            "This %s block says nothing.".formatted(block.type()),
                            "Give it a policy, such as \"read\".");
        }
        grants.add(new Grant(realm, pattern, "", capabilities));
        variables.forEach(each -> variables(pattern, each));
    }

    private void variables(String namespace, Block block) {
        allowOnly(block.body(), List.of("path"));
        List<Block> paths = BlockForms.blocks(block.body(), "path", 1);
        if (paths.isEmpty()) {
            throw block.range().error("This variables block has no path.");
        }
        for (Block path : paths) {
            String pattern = path.labels().get(0);
            if (pattern.isEmpty() || pattern.startsWith("/")) {
                throw path.range().error("The path of a variable is not empty, and does not start with a slash.");
            }
            allowOnly(path.body(), List.of(CAPABILITIES));
            grants.add(new Grant(Realm.VARIABLES, namespace, pattern, capabilities(Realm.VARIABLES, path.body())));
        }
    }

    private static List<Capability> capabilities(Realm realm, Body body) {
        Set<Capability> all = EnumSet.noneOf(Capability.class);
        for (Block block : body.blocks()) {
            if (!block.type().equals(VARIABLES)) {
                throw block.range().error(block.type() + " is a setting, not a block.");
            }
        }
        for (Attribute attribute : body.attributes()) {
            if (attribute.name().equals(POLICY)) {
                all.addAll(meaning(attribute.expression(), POLICY, PolicyVocabulary.shorthands(realm)));
            } else if (attribute.name().equals(CAPABILITIES)) {
                if (!(attribute.expression() instanceof Expression.Tuple list)) {
                    throw attribute.expression().range().error("Expected a list of capabilities here.");
                }
                list.items()
                        .forEach(item -> all.addAll(meaning(item, "capability", PolicyVocabulary.capabilities(realm))));
            }
        }
        return List.copyOf(all);
    }

    private static List<Capability> meaning(Expression word, String what, SortedMap<String, List<Capability>> known) {
        String text = word instanceof Expression.Literal literal && literal.value() instanceof Value.Str string
                ? string.value()
                : word.range().text();
        List<Capability> meant = known.get(text);
        if (meant == null) {
            throw word.range()
                    .error("%s is no %s here.".formatted(Diagnostic.quote(text), what), cure(text, known.keySet()));
        }
        return meant;
    }

    private static List<String> names(Body body) {
        return Stream.concat(
                        body.attributes().stream().map(Attribute::name),
                        body.blocks().stream().map(Block::type))
                .toList();
    }

    /** A misspelt denial would otherwise grant what it was meant to withhold. */
    private static void allowOnly(Body body, Collection<String> known) {
        BiConsumer<String, SourceRange> check = (name, range) -> {
            if (!known.contains(name)) {
                throw range.error("%s is not expected here.".formatted(Diagnostic.quote(name)), cure(name, known));
            }
        };
        body.attributes().forEach(attribute -> check.accept(attribute.name(), attribute.range()));
        body.blocks().forEach(block -> check.accept(block.type(), block.range()));
    }

    private static String cure(String word, Collection<String> known) {
        return requireNonNullElse(Diagnostic.didYouMean(word, known), "Use one of: " + String.join(", ", known) + ".");
    }
}
