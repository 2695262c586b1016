package muster.client.driver.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import muster.client.Jobs;
import muster.client.SampleRuntimes;
import muster.client.driver.Launch;
import muster.client.driver.Run;
import muster.client.driver.TaskHandle;
import muster.client.driver.TaskNetwork;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.Claim;
import muster.protocol.allocation.ClientReport;
import muster.protocol.allocation.Desire;
import muster.protocol.allocation.Placement;
import muster.protocol.allocation.PortClaim;
import muster.protocol.node.Capacity;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.driver.DriverSchemas;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class ContainerDescriptionTest {
    private static final DockerSettings LENIENT = DockerSettings.DEFAULT
            .with(
                    DockerSettings::allowances,
                    new DockerSettings.Allowances(true, true, "z", List.of("all"), List.of("runsc"), 50))
            .with(DockerSettings::extraLabels, List.of("task*"));

    private Path folder;

    @BeforeEach
    void makeFolders(@TempDir Path root) throws IOException {
        folder = Files.createDirectories(root.toRealPath().resolve("id/main"));
        Files.createSymbolicLink(Files.createDirectory(folder.resolve("local")).resolve("link"), root);
    }

    private JsonNode describe(DockerSettings settings, String config) throws IOException {
        TaskSpec task = Jobs.task("true");
        Claim claim = new Claim(new Capacity(1, 1, 1), List.of(new PortClaim("web", "10.0.0.1", 20_000, 0)));
        Allocation allocation = new Allocation(
                "id",
                "node",
                "app",
                0,
                null,
                new Placement(claim, null, null, List.of(), List.of()),
                Desire.RUN,
                ClientReport.NONE);
        Launch launch = new Launch(
                new Run("id/main.1", folder),
                new Launch.Subject(SampleNodes.node("worker"), allocation, Jobs.batch(task), task),
                SampleRuntimes.config("'image': 'redis:7', " + config),
                TreePMap.empty(),
                null,
                folder,
                folder.resolveSibling("alloc"),
                folder,
                folder,
                List.of(new Launch.Mount(Path.of("/srv/data"), "/data", true)),
                TaskNetwork.HOST);
        return new ContainerDescription(settings, launch, DriverSchemas.DOCKER.read(launch.config()), false).json();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'privileged': true                                          | allow_privileged
            'cap_add': ['net_admin']                                    | allow_caps
            'runtime': 'runsc'                                          | allow_runtimes
            'volumes': ['/srv:/srv']                                    | outside the allocation
            'volumes': ['../../other:/srv']                             | outside the allocation
            'volumes': ['../.muster:/srv']                              | outside the allocation
            'volumes': ['local/link/new:/srv']                          | outside the allocation
            'mount': [{'type': 'bind', 'source': '/srv', 'target': '/a'}] | outside the allocation
            'security_opt': ['seccomp=/srv/profile.json']               | outside the allocation
            'mount': [{'source': 'shared', 'target': '/a'}]             | volumes { enabled = true }
            'volumes': ['shared:/a'], 'volume_driver': 'local'          | volumes { enabled = true }
            'volumes': ['local']                                        | source:target
            'volumes': ['local:/data']                                  | two mounts have the target /data
            'ports': ['db']                                             | port "db" is in no network block
            'port_map': [{'web': 70000}]                                | port_map
            'ulimit': [{'nofile': 'many'}]                              | soft:hard
            """)
    void whatIsForbiddenOrMistakenIsNamed(String config, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> describe(DockerSettings.DEFAULT, config))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'args': ['-v']                             | /Cmd                                 | ['-v']
            'entrypoint': ['/bin/sh', '-c']            | /Entrypoint                          | ['/bin/sh','-c']
            'interactive': true                        | /OpenStdin                           | true
            'labels': [{'a.b': 'c'}]                   | /Labels/a.b                          | 'c'
            'init': false                              | /Labels/com.hashicorp.nomad.task_name | 'main'
            'ports': ['web']                           | /HostConfig/PortBindings/20000~1udp  | [{'HostIp':'10.0.0.1','HostPort':'20000'}]
            'port_map': [{'web': 80}]                  | /HostConfig/PortBindings/80~1tcp/0/HostPort | '20000'
            'ports': ['web'], 'network_mode': 'host'   | /HostConfig/PortBindings             | ``
            'network_mode': 'n', 'network_aliases': ['a'] | /NetworkingConfig/EndpointsConfig/n/Aliases | ['a']
            'privileged': true                         | /HostConfig/Privileged               | true
            'volumes': ['/srv/x:/x:ro']                | /HostConfig/Binds/0                  | '/srv/x:/x:ro,z'
            'pid_mode': 'host'                         | /HostConfig/Binds/0                  | '/srv/data:/data:ro,rprivate'
            'mounts': [{'source': 'v', 'target': 'a'}] | /HostConfig/Mounts/0/Target          | '/a'
            'devices': [{'host_path': '/dev/fuse'}]    | /HostConfig/Devices/0/PathInContainer | '/dev/fuse'
            'memory_hard_limit': 4096                  | /HostConfig/Memory                   | 4294967296
            'runtime': 'runsc'                         | /HostConfig/PidsLimit                | 50
            'logging': [{'type': 'syslog', 'config': [{'tag': 't'}]}] | /HostConfig/LogConfig | {'Config':{'tag':'t'},'Type':'syslog'}
            """)
    void settingsReachTheEngineUnderItsNames(String config, String pointer, String json) throws IOException {
        assertThat(describe(LENIENT, config).at(pointer)).hasToString(json.replace('\'', '"'));
    }

    @Test
    void aFolderOfTheAllocationNeedsNoPermissionAndIsCreated() throws IOException {
        JsonNode binds = describe(DockerSettings.DEFAULT, "'volumes': ['../alloc/db:/db', 'local/own:/local']")
                .at("/HostConfig/Binds");

        assertThat(folder.resolve("../alloc/db")).isDirectory();
        assertThat(binds)
                .extracting(JsonNode::asText)
                .contains(folder + "/local/own:/local")
                .doesNotContain(folder + "/local:/local");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"IPAM": {"Config": [{"Subnet": "10.88.0.0/16", "Gateway": "10.88.0.9"}]}} | 10.88.0.9
            {"IPAM": {"Config": [{"Subnet": "172.17.0.0/16"}]}}                        | 172.17.0.1
            {"IPAM": {"Config": null}}                                                 | ''
            """)
    void aBridgesGatewayIsTheOneNamedOrElseItsFirstAddress(String network, String gateway) throws IOException {
        assertThat(ContainerNetwork.gatewayOf(new ObjectMapper().readTree(network)))
                .isEqualTo(gateway);
    }

    @Test
    void dockersFiguresLeaveOutTheCache() throws IOException {
        JsonNode stats = new ObjectMapper().readTree("""
                {"memory_stats": {"usage": 900, "stats": {"anon": 100, "file_mapped": 20, "file": 700}},
                 "cpu_stats": {"cpu_usage": {"total_usage": 50, "usage_in_kernelmode": 10}}}""");

        assertThat(Container.usageIn(stats))
                .isEqualTo(new TaskHandle.Usage(120, 0, Duration.ofNanos(40), Duration.ofNanos(10)));
    }

    @Test
    void aKillAtTheMemoryLimitIsReportedAsSuch() throws IOException {
        JsonNode state = new ObjectMapper().readTree("""
                {"ExitCode": 137, "OOMKilled": true, "FinishedAt": "2024-05-01T12:00:00.5+02:00"}""");

        assertThat(Container.exitIn(state))
                .isEqualTo(new TaskHandle.Exit(137, 9, Instant.parse("2024-05-01T10:00:00.5Z"), true));
    }
}
