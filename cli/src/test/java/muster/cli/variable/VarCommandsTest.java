package muster.cli.variable;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import muster.cli.FakeAgent;
import muster.cli.api.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class VarCommandsTest {
    private static final String PUT = "PUT /v1/var/app/db";
    private static final String STORED =
            "{'Namespace': 'default', 'Path': 'app/db', 'Items': {'user': 'web'}, 'ModifyIndex': 12}";

    @RegisterExtension
    final FakeAgent agent = new FakeAgent().on("GET /v1/var/app/db", STORED);

    @Test
    void itemsComeFromWordsFilesAndInputUnchanged(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("key"), "line\r\n");

        agent.on(PUT, STORED).withInput("piped").run("var", "put", "app/db", "a=b=c", "b=@" + file, "c=-", "d=\\@home");

        assertThat(agent.last(PUT).json().path("Items"))
                .isEqualTo(Json.tree(Map.of("a", "b=c", "b", "line\r\n", "c", "piped", "d", "@home")));
    }

    @Test
    void nothingInAFileIsDroppedSilently() {
        assertThat(agent.withInput("items { a = 1 }\nnamspace = \"shop\"")
                        .run("var", "put", "app/db", "-")
                        .err())
                .contains(":2:1:", "\"namspace\" is not expected");
        assertThat(agent.withInput("items {\n a = 1\n db { user = 2 }\n}")
                        .run("var", "put", "app/db", "-")
                        .err())
                .contains(":3:2:", "cannot be a block");
        assertThat(agent.received(PUT)).isEmpty();
    }

    @Test
    void aCopyIntoAnotherNamespaceLeavesItsSourceAlone() {
        agent.on(PUT, STORED).withInput(STORED.replace('\'', '"'));

        agent.run("var", "put", "-namespace=staging", "-", "user=test");
        assertThat(agent.last(PUT).target())
                .hasParameter("namespace", "staging")
                .hasParameter("cas", "0");

        agent.run("var", "put", "-namespace=default", "-", "user=test");
        assertThat(agent.last(PUT).target())
                .hasParameter("namespace", "default")
                .hasParameter("cas", "12");
    }

    @Test
    void putCreatesOnlyUnlessForced() {
        agent.on(PUT, STORED).run("var", "put", "app/db", "a=1");
        agent.run("var", "put", "-force", "app/db", "a=1");

        assertThat(agent.received(PUT))
                .extracting(request -> request.parameter("cas"))
                .containsExactly("0", null);
    }

    @Test
    void whatGetPrintsCanBeEditedAndPutBackUnderItsIndex() {
        agent.on(PUT, STORED).withInput(agent.run("var", "get", "app/db").out()).run("var", "put", "-", "role=admin");

        assertThat(agent.last(PUT).parameter("cas")).isEqualTo("12");
        assertThat(agent.last(PUT).json().path("Items")).isEqualTo(Json.tree(Map.of("user", "web", "role", "admin")));
    }

    @Test
    void aConflictDoesNotPrintTheStoredItems() {
        agent.on(PUT, FakeAgent.Answer.text(409, "{\"Items\": {\"password\": \"hunter2\"}}"));

        assertThat(agent.run("var", "put", "app/db", "a=1").err())
                .contains("check-and-set failed")
                .doesNotContain("hunter2");
    }

    @Test
    void oneItemIsPrintedExactly() {
        assertThat(agent.run("var", "get", "-item", "user", "app/db").out()).isEqualTo("web");
    }

    @Test
    void aPathCannotClimbOutOfItsRoute() {
        assertThat(agent.run("var", "purge", "../job/web").err()).contains("is not a variable's path");
    }
}
