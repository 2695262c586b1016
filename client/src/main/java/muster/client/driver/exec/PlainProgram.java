package muster.client.driver.exec;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.client.cgroup.Cgroup;
import muster.protocol.spec.driver.ConfigBlock;
import muster.protocol.spec.driver.ConfigSchema;
import muster.protocol.spec.driver.DriverSchemas;

/** The workload of the {@code exec} driver: any program. */
public final class PlainProgram implements ExecDriver.Workload {
    @Override
    public String driver() {
        return "exec";
    }

    @Override
    public ConfigSchema schema() {
        return DriverSchemas.EXEC;
    }

    @Override
    public Map<String, String> probe() {
        return Map.of();
    }

    @Override
    public List<Path> needs() {
        return List.of();
    }

    @Override
    public List<String> command(ConfigBlock config, Cgroup.Limits limits) {
        return Stream.concat(Stream.of(config.text("command")), config.texts("args").stream())
                .toList();
    }
}
