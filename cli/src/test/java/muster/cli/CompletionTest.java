package muster.cli;

import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import muster.protocol.node.SampleNodes;
import muster.protocol.spec.SampleJobs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
    @RegisterExtension
    final Stage stage = new Stage();

    private List<String> after(String line) {
        return stage.output("completion", "-line=" + line).lines().toList();
    }

    @Test
    void commandsFlagsAndChoicesComeFromTheirDeclarations() {
        assertThat(after("muster dep")).containsExactly("deployment");
        assertThat(after("muster job re")).containsExactly("restart", "revert");
        assertThat(after("muster stop -pu")).containsExactly("-purge");
        assertThat(after("muster job restart -on-error ")).containsExactly("ask", "fail");
        assertThat(after("muster var get -out=t")).containsExactly("-out=table", "-out=terse");
        assertThat(after("muster job run "))
                .as("left to the shell, which offers files")
                .isEmpty();
        assertThat(after("muster no such -thing ")).doesNotContain("web");
    }

    @Test
    void idsComeFromTheAgent() {
        stage.cluster.register(SampleNodes.node("worker-1"));
        stage.cluster.register(SampleJobs.service("web", 1));
        stage.schedule();
        stage.output("kv", "put", "app/db/user", "web");
        stage.output("var", "put", "app/db", "user=web");
        String allocation = stage.live("web").id();

        assertThat(after("muster job status -verbose w")).containsExactly("web");
        assertThat(after("muster job revert web ")).isEmpty();
        assertThat(after("muster logs -job ")).containsExactly("web");
        assertThat(after("muster alloc status " + allocation.substring(0, 3))).containsExactly(allocation);
        assertThat(after("muster node drain -enable ")).containsExactly("worker-1");
        assertThat(after("muster kv get app/")).containsExactly("app/db/");
        assertThat(after("muster var get a")).containsExactly("app/db");
        assertThat(after("muster job status -namespace other ")).isEmpty();
    }

    @Test
    void bashQuotesWhatItOffersAndRunsNoneOfIt(@TempDir Path folder) throws IOException, InterruptedException {
        Path muster = Files.writeString(folder.resolve("muster"), "#!/bin/sh\necho '-job=a$(touch ran)'\n");
        Files.setPosixFilePermissions(muster, fromString("rwx------"));
        String script = stage.output("completion", "bash")
                + "COMP_LINE='muster eval list -job=a'; COMP_POINT=99; _muster ./muster a; echo \"${COMPREPLY[@]}\"";

        Process bash = new ProcessBuilder("bash", "-c", script)
                .directory(folder.toFile())
                .start();

        assertThat(bash.getInputStream()).hasContent("a\\$\\(touch\\ ran\\)");
        assertThat(bash.waitFor()).isZero();
        assertThat(folder.resolve("ran")).doesNotExist();
    }
}
