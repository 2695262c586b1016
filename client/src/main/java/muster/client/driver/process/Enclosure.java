package muster.client.driver.process;

import java.util.ArrayList;
import java.util.List;
import muster.client.cgroup.Cgroup;
import muster.client.driver.Run;
import muster.client.os.Invocation;
import muster.client.os.Namespaces;
import muster.client.state.StateFile;
import org.jspecify.annotations.Nullable;

/**
 * How a process becomes part of a run. It is stored with the run, for commands that are run inside it later.
 *
 * @param launcher as {@link Invocation#launcher}. The variables are not stored: they are read from the supervisor.
 * @param folder where the launcher starts
 * @param namespaces those in which the supervisor differs from the agent
 * @param uid whom the launcher becomes, or -1 if it stays the agent's user
 */
record Enclosure(
        List<String> launcher,
        String folder,
        List<Namespaces.Kind> namespaces,
        @Nullable Cgroup cgroup,
        int uid) {
    /** Shell text that moves to the folder and into the cgroup that {@link #arguments} name, and runs the rest. */
    static final String ENTER = """
            cd "$1" || exit; shift
            while [ "$1" != -- ]; do echo 0 >"$1" || exit; shift; done; shift
            """;

    static StateFile<Enclosure> of(Run run) {
        return new StateFile<>(run.folder().resolve("enclosure"), Enclosure.class);
    }

    List<String> arguments(List<String> command) {
        List<String> arguments = new ArrayList<>(List.of(folder));
        if (cgroup != null) {
            cgroup.entrances().forEach(file -> arguments.add(file.toString()));
        }
        arguments.add("--");
        arguments.addAll(new Invocation(launcher, List.of()).argv(command));
        return arguments;
    }
}
