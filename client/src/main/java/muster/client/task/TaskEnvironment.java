package muster.client.task;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.client.allocation.AllocationFolder;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.PortClaim;
import muster.protocol.entity.Ids;
import muster.protocol.job.Lineage;
import muster.protocol.node.NodeInfo;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.Parameterized;
import muster.protocol.spec.TaskSpec;
import org.jspecify.annotations.Nullable;
import org.pcollections.TreePMap;

/** A task's environment variables, and the values that {@code ${...}} stands for in its job. */
public final class TaskEnvironment {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\s*(?:env\\[\"([^\"]+)\"]|([\\w.-]+))\\s*}");
    private static final Pattern UNFIT_FOR_NAME = Pattern.compile("^[0-9]|[^\\w.]");

    private final Map<String, String> nodeValues = new HashMap<>();
    private final SortedMap<String, String> variables = new TreeMap<>();

    /** @param folder null for a task that has a root of its own, where its folders have fixed names */
    public TaskEnvironment(
            Work work,
            TaskSpec task,
            @Nullable AllocationFolder folder,
            NodeInfo node,
            String region,
            Map<String, String> inherited) {
        describeNode(node, region);
        variables.putAll(inherited);
        describeTask(work, task, folder);
        set("NOMAD_DC", node.datacenter());
        set("NOMAD_REGION", region);
        work.allocation().claim().ports().forEach(this::describePort);
        interpolated(meta(work, task)).forEach((key, value) -> {
            set("NOMAD_META_" + key.toUpperCase(Locale.ROOT), value);
            set("NOMAD_META_" + key, value);
        });
        interpolated(task.env()).forEach(this::set);
    }

    /** For a group's own settings, which see no task's {@code env} or {@code meta}. */
    public static TaskEnvironment ofGroup(Work work, AllocationFolder folder, NodeInfo node, String region) {
        TaskSpec neutral = work.group()
                .tasks()
                .get(0)
                .with(TaskSpec::env, TreePMap.<String, String>empty())
                .with(TaskSpec::meta, TreePMap.<String, String>empty());
        return new TaskEnvironment(work, neutral, folder, node, region, Map.of());
    }

    private void describeNode(NodeInfo node, String region) {
        nodeValues.putAll(Map.of(
                "node.unique.id", node.id(),
                "node.unique.name", node.name(),
                "node.datacenter", node.datacenter(),
                "node.region", region,
                "node.class", node.nodeClass(),
                "node.pool", node.nodePool()));
        node.attributes().forEach((key, value) -> nodeValues.put("attr." + key, value));
        node.meta().forEach((key, value) -> nodeValues.put("meta." + key, value));
    }

    private void describeTask(Work work, TaskSpec task, @Nullable AllocationFolder folder) {
        Allocation allocation = work.allocation();
        if (folder == null) {
            variables.remove("PWD");
            set("NOMAD_ALLOC_DIR", "/alloc");
            set("NOMAD_TASK_DIR", "/local");
            set("NOMAD_SECRETS_DIR", "/secrets");
        } else {
            set("NOMAD_ALLOC_DIR", folder.shared());
            set("NOMAD_TASK_DIR", folder.local(task.name()));
            set("NOMAD_SECRETS_DIR", folder.secrets(task.name()));
            set("PWD", folder.task(task.name()));
        }
        set("NOMAD_ALLOC_ID", allocation.id());
        set("NOMAD_SHORT_ALLOC_ID", Ids.brief(allocation.id()));
        set("NOMAD_ALLOC_NAME", allocation.name());
        set("NOMAD_ALLOC_INDEX", allocation.index());
        set("NOMAD_TASK_NAME", task.name());
        set("NOMAD_GROUP_NAME", allocation.group());
        set("NOMAD_JOB_ID", work.job().id());
        set("NOMAD_JOB_NAME", work.job().name());
        set("NOMAD_NAMESPACE", work.job().namespace());
        set("NOMAD_CPU_LIMIT", task.resources().cpu());
        set("NOMAD_MEMORY_LIMIT", task.resources().memoryMb());
        int memoryMaxMb = work.allocation().claim().memoryMaxMb(task.resources());
        if (memoryMaxMb > 0) {
            set("NOMAD_MEMORY_MAX_LIMIT", memoryMaxMb);
        }
        Lineage lineage = work.version().lineage();
        if (lineage != null) {
            set("NOMAD_JOB_PARENT_ID", lineage.parent().id());
        }
    }

    private void describePort(PortClaim port) {
        String host = port.address().contains(":") ? "[" + port.address() + "]" : port.address();
        for (String prefix : List.of("NOMAD_", "NOMAD_HOST_")) {
            set(prefix + "IP_" + port.label(), port.address());
            set(prefix + "ADDR_" + port.label(), host + ":" + port.value());
        }
        int inside = port.inside();
        set("NOMAD_HOST_PORT_" + port.label(), port.value());
        set("NOMAD_PORT_" + port.label(), inside);
        set("NOMAD_ALLOC_PORT_" + port.label(), inside);
    }

    /** An optional key that a dispatch left out is empty rather than unset. */
    private static SortedMap<String, String> meta(Work work, TaskSpec task) {
        SortedMap<String, String> meta = new TreeMap<>(work.job().combinedMeta(work.group(), task));
        Parameterized parameters = work.job().parameterized();
        if (parameters != null) {
            parameters.metaOptional().forEach(key -> meta.putIfAbsent(key, ""));
        }
        return meta;
    }

    /** All at once, so that no entry sees another, whatever their order. */
    public SortedMap<String, String> interpolated(Map<String, String> entries) {
        SortedMap<String, String> result = new TreeMap<>();
        entries.forEach((key, value) -> result.put(interpolate(key), interpolate(value)));
        return result;
    }

    void override(Map<String, String> added) {
        added.forEach(this::set);
    }

    private void set(String name, Object value) {
        variables.put(fit(name), value.toString());
    }

    private static String fit(String name) {
        return UNFIT_FOR_NAME.matcher(name).replaceAll("_");
    }

    public SortedMap<String, String> variables() {
        return TreePMap.from(variables);
    }

    /** A variable, or a property of the node such as {@code attr.kernel.name}. */
    public Optional<String> lookUp(String name) {
        return Optional.ofNullable(nodeValues.getOrDefault(name, variables.get(fit(name))));
    }

    /** An unknown name is left as it is written, for the task's own shell. */
    public String interpolate(String text) {
        return REFERENCE.matcher(text).replaceAll(reference -> {
            String name = requireNonNullElse(reference.group(1), reference.group(2));
            return Matcher.quoteReplacement(lookUp(name).orElse(reference.group()));
        });
    }

    public SortedMap<String, ConfigValue> interpolate(SortedMap<String, ConfigValue> config) {
        SortedMap<String, ConfigValue> result = new TreeMap<>();
        config.forEach((key, value) -> result.put(key, interpolate(value)));
        return result;
    }

    private ConfigValue interpolate(ConfigValue value) {
        if (value instanceof ConfigValue.Text text) {
            return ConfigValue.of(interpolate(text.value()));
        }
        if (value instanceof ConfigValue.Items items) {
            return new ConfigValue.Items(
                    items.values().stream().map(this::interpolate).toList());
        }
        return value instanceof ConfigValue.Entries entries
                ? new ConfigValue.Entries(interpolate(entries.values()))
                : value;
    }
}
