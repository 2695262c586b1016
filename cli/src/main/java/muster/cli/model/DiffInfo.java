package muster.cli.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;
import muster.cli.terminal.Screen;
import org.jspecify.annotations.Nullable;

/** What changed in a job, a group, a task or a block of one. */
public record DiffInfo(
        String type,
        String id,
        String name,
        List<Change> fields,
        List<DiffInfo> objects,
        List<DiffInfo> taskGroups,
        List<DiffInfo> tasks,
        SortedMap<String, Long> updates,
        List<String> annotations) {

    private static final String UNCHANGED = "None";

    public record Change(
            String type,
            String name,
            String old,
            @JsonProperty("New") String replacement,
            List<String> annotations) {}

    private record Line(String indent, String type, String text) {}

    public boolean isChange() {
        return !type.equals(UNCHANGED);
    }

    /** With {@code whole}, also lists the fields of what is added or removed entirely. */
    public String render(boolean whole, Screen screen) {
        List<Line> lines = new ArrayList<>();
        render("Job: \"" + id + "\"", "", whole, lines);
        return lines.stream()
                .map(line -> line.indent + screen.paint(styleOf(line.type), line.text))
                .collect(Collectors.joining("\n"));
    }

    private void render(String title, String indent, boolean whole, List<Line> lines) {
        List<String> notes = new ArrayList<>(annotations);
        updates.forEach((kind, count) -> notes.add(count + " " + kind));
        lines.add(new Line(indent, type, marker(type) + title + inBrackets(notes)));
        String inner = indent + "  ";
        if (whole || type.equals("Edited")) {
            fields.stream()
                    .filter(field -> !field.type.equals(UNCHANGED))
                    .forEach(field -> lines.add(new Line(inner, field.type, describe(field))));
            objects.stream().filter(DiffInfo::isChange).forEach(block -> block.render(block.name, inner, true, lines));
        }
        taskGroups.forEach(group -> group.render("Task Group: \"" + group.name + "\"", inner, whole, lines));
        tasks.forEach(task -> task.render("Task: \"" + task.name + "\"", inner, whole, lines));
    }

    private static String describe(Change field) {
        String values = switch (field.type) {
            case "Added" -> "\"%s\"".formatted(field.replacement);
            case "Deleted" -> "\"%s\"".formatted(field.old);
            default -> "\"%s\" => \"%s\"".formatted(field.old, field.replacement);
        };
        return marker(field.type) + field.name + ": " + values + inBrackets(field.annotations);
    }

    private static Screen.@Nullable Style styleOf(String type) {
        return switch (type) {
            case "Added" -> Screen.Style.GREEN;
            case "Deleted" -> Screen.Style.RED;
            case "Edited" -> Screen.Style.YELLOW;
            default -> null;
        };
    }

    private static String marker(String type) {
        return switch (type) {
            case "Added" -> "+ ";
            case "Deleted" -> "- ";
            case "Edited" -> "+/- ";
            default -> "";
        };
    }

    private static String inBrackets(List<String> notes) {
        return notes.isEmpty() ? "" : " (" + String.join(", ", notes) + ")";
    }
}
