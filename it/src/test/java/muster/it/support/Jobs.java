package muster.it.support;

import java.nio.file.Path;

/** Bodies that register small jobs. */
public final class Jobs {
    private Jobs() {}

    /** A service whose one task notes its process id in the file and sleeps. An empty node name means any. */
    public static String sleeper(String id, String node, Path starts) {
        String constraints = node.isEmpty()
                ? ""
                : "{\"LTarget\": \"${node.unique.name}\", \"Operand\": \"=\", \"RTarget\": \"%s\"}".formatted(node);
        return job(
                id,
                "\"Constraints\": [%s]".formatted(constraints),
                "echo $$ >> '%s'; exec sleep 3600".formatted(starts));
    }

    /** Takes one write to register, and runs only when it is dispatched. */
    public static String errand(String id) {
        return job(id, "\"Type\": \"batch\", \"ParameterizedJob\": {}", "true");
    }

    private static String job(String id, String fields, String script) {
        return """
                {"Job": {"ID": "%s", %s, "TaskGroups": [{"Name": "group", "EphemeralDisk": {"SizeMB": 10}, "Tasks": [{
                  "Name": "task", "Driver": "raw_exec", "Config": {"command": "/bin/sh", "args": ["-c", "%s"]},
                  "Resources": {"CPU": 10, "MemoryMB": 16}, "LogConfig": {"MaxFiles": 1, "MaxFileSizeMB": 1}}]}]}}
                """.formatted(id, fields, script);
    }
}
