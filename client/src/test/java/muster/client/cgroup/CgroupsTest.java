package muster.client.cgroup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Folders stand in for the hierarchies, with files as the kernel's documentation shows them. */
class CgroupsTest {
    private static final String RUN = "0a1b2c3d-0000-4000-8000-000000000000/web server.1";

    @TempDir
    Path top;

    private Cgroups unified(String controllers, String parent) throws IOException {
        Files.writeString(top.resolve("cgroup.controllers"), controllers + "\n");
        return Cgroups.open(
                "35 24 0:30 / " + top + " rw,nosuid shared:9 - cgroup2 cgroup2 rw,nsdelegate",
                "0::/system.slice/muster.service",
                parent);
    }

    @Test
    void version2HandsControllersDownAndSetsLimits() throws IOException {
        Cgroups cgroups = unified("cpuset cpu io memory pids", "work.slice/tasks");
        Cgroup cgroup = cgroups.of(RUN);
        Path folder = Files.createDirectory(cgroup.folders().get(0));
        Files.writeString(folder.resolve("memory.swap.max"), "max\n");

        cgroups.create(cgroup, new Cgroup.Limits(512, 64 << 20));

        assertThat(cgroups.version()).isEqualTo("2");
        assertThat(folder).hasParent(top.resolve("work.slice/tasks"));
        for (String level : List.of("", "work.slice", "work.slice/tasks")) {
            assertThat(top.resolve(level).resolve("cgroup.subtree_control")).hasContent("+cpu +memory");
        }
        assertThat(folder.resolve("memory.max")).hasContent("67108864");
        assertThat(folder.resolve("memory.swap.max")).hasContent("0");
        assertThat(folder.resolve("cpu.weight")).hasContent("50");
        assertThat(cgroup.entrances()).containsExactly(folder.resolve("cgroup.procs"));
        assertThat(cgroup.memoryEvents()).isEqualTo(folder.resolve("memory.events"));
    }

    @Test
    void version2CountsAndKillsMembers() throws IOException {
        Cgroup cgroup = unified("cpu memory", "").of(RUN);
        Path folder = cgroup.folders().get(0);
        Files.writeString(Files.createDirectories(folder.resolve("inner")).resolve("cgroup.procs"), "30\n");
        Files.writeString(folder.resolve("cgroup.procs"), "10\n0\n20\n");
        Files.writeString(folder.resolve("cgroup.kill"), "");
        Files.writeString(folder.resolve("memory.stat"), "anon 4096\nfile 99999\nfile_mapped 1000\nanon_thp 0\n");
        Files.writeString(folder.resolve("memory.swap.current"), "512\n");
        Files.writeString(folder.resolve("cpu.stat"), "usage_usec 3500000\nuser_usec 3000000\nsystem_usec 500000\n");

        cgroup.killAtOnce();

        assertThat(folder).hasParent(top.resolve("muster.slice"));
        assertThat(cgroup.members()).containsExactlyInAnyOrder(10, 20, 30);
        assertThat(cgroup.usage())
                .isEqualTo(new Cgroup.Usage(5096, 512, Duration.ofSeconds(3), Duration.ofMillis(500)));
        assertThat(folder.resolve("cgroup.kill")).hasContent("1");
    }

    @Test
    void weightsStayWithinTheKernelsRange() {
        assertThat(new Cgroup.Limits(1, 0).weight()).isEqualTo(1);
        assertThat(new Cgroup.Limits(1, 0).shares()).isEqualTo(2);
        assertThat(new Cgroup.Limits(1_000_000, 0).weight()).isEqualTo(10_000);
        assertThat(new Cgroup.Limits(1_000_000, 0).shares()).isEqualTo(262_144);
    }

    @Test
    void version1NestsBelowTheAgentEvenInAContainer() throws IOException {
        Cgroups cgroups = Cgroups.open("""
                30 24 0:26 /box %1$s/memory rw - cgroup cgroup rw,memory
                31 24 0:27 / %1$s/cpu rw - cgroup cgroup rw,cpu,cpuacct
                32 24 0:28 / %1$s/unified rw - cgroup2 cgroup2 rw""".formatted(top), "4:memory:/box/agent\n2:cpu,cpuacct:/\n0::/", "");

        assertThat(cgroups.of(RUN).folders())
                .extracting(Path::getParent)
                .containsExactly(top.resolve("memory/agent/muster"), top.resolve("cpu/muster"));
        assertThat(cgroups.of("id/a b.1")).isNotEqualTo(cgroups.of("id/a_b.1"));
    }

    @Test
    void aMachineWithoutUsableCgroupsIsToldWhy() {
        assertThatThrownBy(() -> Cgroups.open("", "", "")).hasMessage("no cgroup hierarchy is mounted");
        assertThatThrownBy(() -> unified("cpu hugetlb", "")).hasMessageContaining("memory is not available");
    }
}
