package muster.client.driver.docker;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import muster.client.driver.Capabilities;
import muster.client.driver.docker.image.Logins;
import muster.protocol.spec.field.Copyable;

/**
 * The client's configuration of the {@code docker} driver.
 *
 * @param sockets where an engine may listen, in order of preference
 * @param extraLabels patterns of the {@code job_name}, {@code task_name} and so on that containers are labelled with
 * @param infraImage holds an allocation's network; empty for one that the client makes itself
 */
public record DockerSettings(
        List<String> sockets,
        Allowances allowances,
        Pulls pulls,
        Cleanup cleanup,
        Logging logging,
        List<String> extraLabels,
        String infraImage)
        implements Copyable<DockerSettings> {
    public static final DockerSettings DEFAULT = new DockerSettings(
            List.of("/var/run/docker.sock", "/run/podman/podman.sock"),
            new Allowances(false, false, "", Capabilities.USUAL, List.of("runc", "nvidia"), 0),
            new Pulls(Logins.NONE, Duration.ofMinutes(5), Duration.ofMinutes(2)),
            new Cleanup(true, true, Duration.ofMinutes(3), true, Duration.ofMinutes(5)),
            new Logging(true, "", Collections.emptySortedMap()),
            List.of(),
            "");

    /**
     * What tasks may ask for.
     *
     * @param hostMounts mounts of what lies outside the allocation, named volumes included
     * @param pidsLimit 0 for none
     */
    public record Allowances(
            boolean privileged,
            boolean hostMounts,
            String selinuxLabel,
            List<String> capabilities,
            List<String> runtimes,
            long pidsLimit) {}

    public record Pulls(Logins logins, Duration timeout, Duration longestSilence) {}

    /** What is removed. Strays are containers that no task owns any more. */
    public record Cleanup(
            boolean containers, boolean images, Duration imageDelay, boolean strays, Duration strayPeriod) {}

    /** The type is the log driver of tasks that name none, or empty for one that keeps as much as their logs do. */
    public record Logging(boolean collected, String type, SortedMap<String, String> options) {}
}
