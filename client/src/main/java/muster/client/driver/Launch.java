package muster.client.driver;

import java.nio.file.Path;
import java.util.SortedMap;
import muster.client.os.UnixUser;
import muster.protocol.spec.ConfigValue;
import org.jspecify.annotations.Nullable;

/** All that a driver needs to start a task. The configuration and the environment are already interpolated. */
public record Launch(
        Run run,
        SortedMap<String, ConfigValue> config,
        SortedMap<String, String> environment,
        @Nullable UnixUser user,
        Path taskFolder,
        Path stdout,
        Path stderr) {}
