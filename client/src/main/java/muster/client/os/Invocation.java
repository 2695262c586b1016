package muster.client.os;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A command line that runs a program as some user with exactly some variables.
 *
 * @param carried the environment to start it with. Each variable is wrapped as {@code E7=NAME=value}: passed bare, a
 *     shell would drop names with a dot or a dash, and ones such as {@code LD_PRELOAD} would be obeyed before the user
 *     has changed; passed as arguments, secrets would show in {@code ps}.
 */
public record Invocation(List<String> argv, SortedMap<String, String> carried) {

    public static Invocation of(List<String> command, SortedMap<String, String> environment, @Nullable UnixUser user)
            throws IOException {
        SortedMap<String, String> carried = new TreeMap<>();
        StringJoiner unpacking = new StringJoiner(" ", "-i -- ", "");
        environment.forEach((name, value) -> {
            String wrapper = "E" + carried.size();
            carried.put(wrapper, name + "=" + value);
            unpacking.add("${" + wrapper + "}");
        });
        List<String> argv = new ArrayList<>();
        if (user != null && !user.isAgent()) {
            argv.addAll(List.of(
                    SystemFiles.requiredTool("setpriv"),
                    "--reuid=" + user.uid(),
                    "--regid=" + user.gid(),
                    "--init-groups"));
        }
        argv.addAll(List.of(SystemFiles.requiredTool("env"), "-S", unpacking.toString()));
        if (command.get(0).contains("=")) {
            // env would take such a path for one more variable.
            argv.addAll(List.of(SystemFiles.requiredTool("nice"), "-n0"));
        }
        argv.addAll(command);
        return new Invocation(argv, carried);
    }

    /** As {@code NAME=value}. */
    public List<String> environment() {
        return carried.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .toList();
    }
}
