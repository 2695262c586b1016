package muster.client;

import java.util.SortedMap;
import muster.client.driver.docker.DockerSettings;
import muster.client.driver.exec.ExecDriver;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.network.NetworkSettings;
import muster.protocol.node.HostVolume;
import muster.protocol.spec.field.Copyable;

/**
 * How a client runs tasks, and what of its machine it offers them.
 *
 * @param chrootContents by path on the host, the path in an isolated task's root
 * @param cgroupParent empty for the usual place
 */
public record RuntimeSettings(
        RawExecDriver.Settings rawExec,
        ExecDriver.Settings exec,
        ExecDriver.Settings java,
        DockerSettings docker,
        NetworkSettings network,
        SortedMap<String, String> chrootContents,
        String cgroupParent,
        SortedMap<String, HostVolume> hostVolumes)
        implements Copyable<RuntimeSettings> {}
