package muster.hcl.job;

import static muster.hcl.job.JobTexts.job;
import static muster.hcl.job.JobTexts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import muster.hcl.eval.Inputs;
import muster.hcl.source.HclException;
import muster.hcl.source.Source;
import muster.protocol.spec.ConfigValue;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.network.Port;
import muster.protocol.spec.placement.Constraint;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.pcollections.TreePMap;

class JobFileTest {
    private static final String SHOP = """
            variable "copies" {
              type    = number
              default = 2
            }

            locals {
              ports = { http = 0, admin = 9000 }
            }

            job "shop" {
              meta = { "team.name" = "sales" }

              constraint {
                attribute = "${attr.kernel.version}"
                version   = ">= 4.0"
              }

              constraint {
                distinct_property = meta.rack
                value             = 2
              }

              group "web" {
                count = var.copies

                network {
                  dynamic "port" {
                    for_each = local.ports
                    labels   = [port.key]
                    content {
                      static = port.value
                    }
                  }
                }

                task "server" {
                  driver       = "raw_exec"
                  kill_timeout = "1m30s"

                  config {
                    command = "/bin/serve"
                    args    = ["-p", "${NOMAD_PORT_http}", "$${HOME}"]
                  }

                  env {
                    WORKERS = 4
                  }
                }
              }
            }
            """;

    @Test
    void decodesAJobWithVariablesLocalsAndDynamicBlocks() {
        JobSpec job = read(SHOP).accepted();
        GroupSpec group = job.groups().get(0);
        TaskSpec task = group.tasks().get(0);

        assertThat(job.meta()).isEqualTo(Map.of("team.name", "sales"));
        assertThat(job.constraints())
                .containsExactly(
                        new Constraint("${attr.kernel.version}", "version", ">= 4.0"),
                        new Constraint("${meta.rack}", "distinct_property", "2"));
        assertThat(group.count()).isEqualTo(2);
        assertThat(group.networks().get(0).reservedPorts())
                .containsExactly(new Port("admin", 9000, 0, "default", false));
        assertThat(group.networks().get(0).dynamicPorts())
                .extracting(Port::label)
                .containsExactly("http");
        assertThat(task.killTimeout()).hasSeconds(90);
        assertThat(task.env()).isEqualTo(Map.of("WORKERS", "4"));
        assertThat(task.config()).containsEntry("args", ConfigValue.of(List.of("-p", "${NOMAD_PORT_http}", "${HOME}")));
    }

    @Test
    void takesVariablesFromItsInputs() {
        JobFile file = JobFile.read(Source.of("shop.hcl", SHOP), Inputs.none().withVariables(Map.of("copies", "7")));

        assertThat(file.accepted().groups().get(0).count()).isEqualTo(7);
    }

    @Test
    void readsAFileSavedOnWindowsLikeACleanOne() {
        String saved = "\uFEFF" + SHOP.replace("\n", "\r\n").replace("  ", "\t");

        assertThat(read(saved).accepted()).isEqualTo(read(SHOP).accepted());
    }

    @Test
    void aTaskDirectlyInAJobGetsAGroupOfItsName() {
        JobSpec job = read(job("task \"lone\" {; driver = \"exec\";}", "", "")).accepted();

        assertThat(job.groups()).extracting(GroupSpec::name).containsExactly("lone", "app");
    }

    @Test
    void anIdOverridesTheLabelButNotTheName() {
        JobSpec job = read(job("id = \"other\"", "", "")).accepted();

        assertThat(List.of(job.id(), job.name())).containsExactly("other", "web");
    }

    @Test
    void nullLeavesAFieldOut() {
        assertThat(read(job("priority = null", "count = null", "")).accepted())
                .isEqualTo(read(job("", "", "")).accepted());
    }

    @Test
    void blocksLabelsAndMapsInADriversConfigBecomeListsOfMaps() {
        JobSpec job = read(job(
                                "",
                                "",
                                "config {; labels = { a = 1 }; mount \"m\" { a = 1 }; list = [{ a = 1 }]; none = null;}")
                        .replace("docker", "other"))
                .accepted();
        ConfigValue one = listOfMap("a", new ConfigValue.Whole(1));

        assertThat(job.groups().get(0).tasks().get(0).config())
                .isEqualTo(Map.of("labels", one, "list", one, "mount", listOfMap("m", one)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            priorty = 1 | | | web.hcl:2:1: The job block has no argument "priorty". Did you mean "priority"?
            | netwrok {} | | web.hcl:4:1: The group block has no block "netwrok". Did you mean "network"?
            | | cpu = 1 | web.hcl:7:1: The task block has no argument "cpu". It belongs in "resources".
            | count = "many" | | web.hcl:4:9: Expected a number, but found the string "many".
            | count = 1.5 | | Expected a whole number
            datacenters = "dc1" | | | Put it in brackets: ["dc1"].
            | | kill_timeout = "5" | web.hcl:7:16: Expected a duration
            update = {} | | | "update" is a block, not an argument.
            type {} | | | "type" is an argument, not a block.
            update {};update {} | | | web.hcl:3:1: The job block takes "update" only once. Merge this with the one on line 2.
            meta = {};meta {} | | | web.hcl:3:1: The job block takes "meta" only once.
            meta = { a = [] } | | | The value of "a" does not suit.
            group {} | | | A group block takes one label, and this one has 0.
            | restart "x" {} | | The restart block takes no label.
            | volume "v" {};volume "v" {} | | web.hcl:5:1: The volume "v" is already defined.
            | | lifecycle {} | The lifecycle block needs the argument "hook".
            | | env {;A {};} | web.hcl:8:1: The env block holds only arguments
            | | config {;a = 1;a {};} | "a" is set both as an argument and as a block.
            """)
    void aMistakeIsLocatedAndComesWithACure(String inJob, String inGroup, String inTask, String message) {
        assertThatThrownBy(() -> read(job(inJob, inGroup, inTask)))
                .isInstanceOf(HclException.class)
                .hasMessageContaining(message);
    }

    @Test
    void reportsEveryMistakeInTheOrderOfTheFile() {
        assertThatThrownBy(() -> read(job("ui { x = 1 };y = 1", "count = true", "z = 1")))
                .isInstanceOfSatisfying(
                        HclException.class,
                        e -> assertThat(e.diagnostics())
                                .extracting(mistake -> mistake.range().line())
                                .containsExactly(2, 3, 5, 8));
    }

    @Test
    void aFileHoldsExactlyOneJob() {
        assertThatThrownBy(() -> read("")).hasMessageContaining("no job block");
        assertThatThrownBy(() -> read("jobs \"a\" {}")).hasMessageContaining("Did you mean \"job\"?");
        assertThatThrownBy(() -> read("job \"a\" {}\njob \"b\" {}"))
                .hasMessageContaining("web.hcl:2:1: A job file holds only one job.");
    }

    @Test
    void aShortFileCannotBecomeAHugeJobByInheritance() {
        String manyTasks =
                "dynamic \"task\" {;for_each = range(1000);labels = [\"t${task.key}\"];content { driver = \"exec\" };}";
        String largeVault = "vault { role = \"" + "x".repeat(100_000) + "\" }";

        assertThat(read(job("", manyTasks, "")).accepted().groups().get(0).tasks())
                .hasSize(1001);
        assertThatThrownBy(() -> read(job(largeVault, manyTasks, "")))
                .hasMessageContaining("web.hcl:1:1: The job is too large");
    }

    private static ConfigValue listOfMap(String key, ConfigValue value) {
        return new ConfigValue.Items(List.of(new ConfigValue.Entries(TreePMap.singleton(key, value))));
    }
}
