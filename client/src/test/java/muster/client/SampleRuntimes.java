package muster.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.SortedMap;
import muster.client.discovery.definition.JsonValues;
import muster.client.driver.docker.DockerSettings;
import muster.client.driver.exec.Chroots;
import muster.client.driver.exec.ExecDriver;
import muster.client.driver.process.ProcessPolicy;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.network.NetworkSettings;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.Resources;
import muster.protocol.spec.placement.VolumeRequest;
import muster.protocol.spec.task.VolumeMount;
import org.junit.jupiter.api.Assumptions;
import org.pcollections.TreePMap;

/** Settings of drivers for tests to vary, and what those tests need of their machine. */
public final class SampleRuntimes {
    private SampleRuntimes() {}

    static RuntimeSettings usual() {
        return new RuntimeSettings(
                new RawExecDriver.Settings(true, ProcessPolicy.OPEN, List.of()),
                ExecDriver.Settings.DEFAULT,
                ExecDriver.Settings.DEFAULT,
                DockerSettings.DEFAULT.with(DockerSettings::sockets, List.of("/nonexistent/engine.sock")),
                new NetworkSettings(List.of(), "/nonexistent", "none", "172.26.64.0/20", "", false, true),
                Chroots.USUAL_CONTENTS,
                "",
                TreePMap.empty());
    }

    /** Skips the test on a machine that lacks something, except in CI, which must have it. */
    public static void need(boolean present, String what) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as("this test needs " + what).isTrue();
        }
        Assumptions.assumeTrue(present, "this test needs " + what);
    }

    /** Reads JSON in which {@code '} stands for {@code "}, and {@code `} for {@code '}. */
    public static SortedMap<String, ConfigValue> config(String json) {
        String strict = json.replace('\'', '"').replace('`', '\'');
        return ((ConfigValue.Entries) JsonValues.parse(Bytes.utf8("{" + strict + "}"))).values();
    }

    /** A shell task of another driver, with more keys in its config. */
    static TaskSpec task(String driver, String script, String moreConfig) {
        return Jobs.task(script)
                .with(TaskSpec::driver, driver)
                .edit(TaskSpec::config, given -> TreePMap.from(given).plusAll(config(moreConfig)));
    }

    static TaskSpec limited(TaskSpec task, int memoryMb) {
        return task.edit(TaskSpec::resources, resources -> resources.with(Resources::memoryMb, memoryMb));
    }

    /** Its tasks mount the volume "data", which is the node's "store". */
    static JobSpec mounting(TaskSpec task, String destination, boolean readOnly) {
        VolumeRequest volume = new VolumeRequest("data", "host", "store", readOnly, false, "", "", null, false);
        VolumeMount mount = new VolumeMount("data", destination, false, "private", "");
        return SampleJobs.editGroup(
                Jobs.batch(task.with(TaskSpec::volumeMounts, List.of(mount))),
                group -> group.with(GroupSpec::volumes, TreePMap.singleton("data", volume)));
    }
}
