package muster.client.os;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The start of a command line that runs whatever follows it with exactly some variables, and with no signal ignored.
 *
 * @param carried the environment to start it with. Each variable is wrapped as {@code E7=NAME=value}: passed bare, a
 *     shell would drop names with a dot or a dash, and ones such as {@code LD_PRELOAD} would be obeyed before the user
 *     has changed; passed as arguments, secrets would show in {@code ps}.
 */
public record Invocation(List<String> launcher, List<String> carried) {
    /** Shows in a process's command line until the launcher has become the command. */
    public static final String LAUNCHING = "--default-signal -i -- ";

    /** The program {@code env} on the host, run as this user or else as the agent's. */
    public static List<String> envAs(@Nullable UnixUser user) throws IOException {
        List<String> env = new ArrayList<>();
        if (user != null && !user.isAgent()) {
            env.addAll(List.of(
                    SystemFiles.requiredTool("setpriv"),
                    "--reuid=" + user.uid(),
                    "--regid=" + user.gid(),
                    "--init-groups"));
        }
        env.add(SystemFiles.requiredTool("env"));
        return env;
    }

    /** Continues a command line that ends in the program {@code env}. */
    public static Invocation through(List<String> env, SortedMap<String, String> environment) {
        List<String> carried = new ArrayList<>();
        StringJoiner unpacking = new StringJoiner(" ", LAUNCHING, "");
        environment.forEach((name, value) -> {
            String wrapper = "E" + carried.size();
            carried.add(wrapper + "=" + name + "=" + value);
            unpacking.add("${" + wrapper + "}");
        });
        return new Invocation(
                Stream.concat(env.stream(), Stream.of("-S", unpacking.toString()))
                        .toList(),
                List.copyOf(carried));
    }

    public List<String> argv(List<String> command) {
        List<String> argv = new ArrayList<>(launcher);
        if (command.get(0).contains("=")) {
            // env would take such a path for one more variable.
            argv.addAll(List.of(SystemFiles.tool("nice").map(Path::toString).orElse("nice"), "-n0"));
        }
        argv.addAll(command);
        return argv;
    }
}
