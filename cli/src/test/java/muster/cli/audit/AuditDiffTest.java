package muster.cli.audit;

import static muster.protocol.entity.Ids.brief;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import muster.cli.Stage;
import muster.protocol.allocation.ClientStatus;
import muster.protocol.control.MemoryCluster;
import muster.protocol.job.JobCommand;
import muster.protocol.job.JobId;
import muster.protocol.kv.KvCommand;
import muster.protocol.kv.KvOperation;
import muster.protocol.node.NodeCommand;
import muster.protocol.node.SampleNodes;
import muster.protocol.schema.Bytes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuditDiffTest {
    @RegisterExtension
    final Stage stage = new Stage();

    private final MemoryCluster cluster = stage.cluster;

    @Test
    void aDiffListsWhatCameWentAndChangedWithoutSecrets() {
        String node = cluster.register(SampleNodes.node("worker"));
        cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        cluster.register(SampleJobs.service("old", 0));
        cluster.register(SampleJobs.service("bystander", 0));
        String from = String.valueOf(set("password", "hunter1"));
        cluster.advance(Duration.ofHours(1));
        String allocation = stage.live("web").id();
        cluster.report(allocation, ClientStatus.RUNNING, null);
        cluster.register(SampleJobs.service("web", 3));
        cluster.register(SampleJobs.service("new", 0));
        cluster.must(new JobCommand.Stop(new JobId("default", "old"), true, cluster.newId()));
        cluster.must(new NodeCommand.SetEligibility(node, false));
        set("password", "hunter2");

        String diff = stage.output("audit", "diff", from);

        assertThat(diff)
                .startsWith("6 changes from index " + from)
                .containsSubsequence(
                        "+ job default/new: Version 0, Status pending",
                        "- job default/old",
                        "+/- job default/web",
                        "Version: \"0\" => \"1\"",
                        "Count: \"1\" => \"3\"",
                        "+/- allocation %s (web.app[0])".formatted(brief(allocation)),
                        "ClientStatus: \"pending\" => \"running\"",
                        "+/- node %s (worker)".formatted(brief(node)),
                        "Eligible: \"true\" => \"false\"",
                        "+/- key password",
                        "Value: changed")
                .doesNotContain("bystander");
        assertThat(stage.output("audit", "diff", "2026-01-01T00:30:00Z")).isEqualTo(diff);
        assertThat(stage.output("audit", "diff", "-json", from))
                .doesNotContain("hunter", Bytes.utf8("hunter2").toBase64());
        assertThat(stage.output("audit", "diff", from, from)).startsWith("0 changes");
        assertThat(stage.run("audit", "diff", from, "999").err()).contains("index 999 is in the future");
    }

    @Test
    void aKeysEarlierValuesAreListedWithOnlyTheDeletionsThatFoundIt() {
        set("app/other", "x");
        deleteTree("app/");
        set("app/port", "80");
        set("app/port", "8080");
        deleteTree("ap");
        set("app/other", "y");
        deleteTree("app/");
        set("app/port", "9090");

        assertThat(stage.output("audit", "key", "app/port").lines().map(line -> line.replaceAll(" .* ", " ")))
                .containsExactly("Index Value", "8 9090", "5 (deleted)", "4 8080", "3 80");
        assertThat(stage.output("audit", "key", "-limit", "2", "app/port").lines())
                .hasSize(3);
        assertThat(stage.run("audit", "key", "app/none").err()).contains("has not been written");
    }

    private long set(String key, String value) {
        return cluster.must(KvCommand.Transact.of(KvOperation.set(key, Bytes.utf8(value))));
    }

    private void deleteTree(String prefix) {
        cluster.must(KvCommand.Transact.of(KvOperation.of(KvOperation.Verb.DELETE_TREE, prefix)));
    }
}
