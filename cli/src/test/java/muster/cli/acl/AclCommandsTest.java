package muster.cli.acl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import muster.cli.FakeAgent;
import muster.cli.api.Json;
import muster.http.HttpServer;
import muster.http.HttpSettings;
import muster.http.acl.AclSettings;
import muster.protocol.control.MemoryCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands for ACLs and namespaces, against a real server over a cluster in memory. */
class AclCommandsTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final String ROOT = "00000000-0000-4000-8000-000000000001";

    @RegisterExtension
    final FakeAgent shell = new FakeAgent();

    private HttpServer server;

    @BeforeEach
    void bootstrap() {
        server = HttpServer.start(HttpSettings.at(ANY_PORT, ANY_PORT).withAcl(AclSettings.ON), new MemoryCluster());
        shell.withVariable("NOMAD_ADDR", "127.0.0.1:" + server.httpAddress().getPort())
                .withInput(ROOT + "\r\n");
        assertThat(run("acl bootstrap -")).contains("Secret ID    = " + ROOT, "management");
        shell.withVariable("NOMAD_TOKEN", ROOT).withInput("node { policy = \"read\" }");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private String run(String words) {
        FakeAgent.Ran ran = shell.run(words.split(" ", -1));
        assertThat(ran.code()).as(ran.err()).isZero();
        return ran.out();
    }

    private String refusal(String words) {
        FakeAgent.Ran ran = shell.run(words.split(" ", -1));
        assertThat(ran.code()).as(ran.out()).isOne();
        return ran.err();
    }

    private JsonNode json(String words) {
        return Json.parse(run(words + " -json"), words);
    }

    @Test
    void aTokenIsMadeChangedListedAndDeleted() {
        run("acl policy apply nodes -");
        JsonNode token = json("acl token create -name=ci -policy=nodes -ttl=1h");
        String accessor = token.get("AccessorID").asText();
        String asIt = " -token=" + token.get("SecretID").asText();

        assertThat(run("acl token update -name=deploy " + accessor)).contains("deploy", "[nodes]");
        assertThat(run("acl token list")).contains(accessor, "Bootstrap Token").doesNotContain(ROOT);
        assertThat(run("acl token self" + asIt)).isEqualTo(run("acl token info " + accessor));
        assertThat(run("acl policy self" + asIt)).contains("nodes");
        assertThat(refusal("acl token list" + asIt)).contains("Permission denied");
        assertThat(run("acl token update -type=management " + accessor)).contains("management");

        run("acl token delete " + accessor);
        assertThat(refusal("acl token self" + asIt)).contains("Permission denied");
    }

    @Test
    void aPolicyIsAttachedOnlyByFlagsAndAMistakeIsShownWithItsLine() {
        shell.withVariable("NOMAD_NAMESPACE", "shop");
        run("acl policy apply plain -");
        run("acl policy apply -job=web -group=app attached -");

        assertThat(json("acl policy info plain").get("JobACL").isNull()).isTrue();
        assertThat(run("acl policy info attached")).contains("Namespace = shop", "JobID     = web", "node { policy");
        assertThat(refusal("acl policy delete plane")).contains("no policy has the name");
        run("acl policy delete plain");
        assertThat(run("acl policy list")).contains("attached").doesNotContain("plain");

        shell.withInput("node {\n  policy = \"reed\"\n}");
        assertThat(refusal("acl policy apply bad -")).contains("2", "reed", "\"read\"");
        assertThat(shell.withInput("")
                        .run("acl", "policy", "apply", "none", "-")
                        .err())
                .contains("standard input is empty");
    }

    @Test
    void aRoleGainsPoliciesUnlessItIsReplaced() {
        run("acl policy apply a -");
        run("acl policy apply b -");
        String id = json("acl role create -name=staff -policy=a").get("ID").asText();

        assertThat(run("acl role update -policy=b " + id)).contains("staff", "a,b");
        run("acl role update -no-merge -name=crew -policy=b " + id);
        assertThat(json("acl role info -by-name crew").get("Policies").findValuesAsText("Name"))
                .containsExactly("b");
        assertThat(run("acl token create -role-name=crew")).contains(id);
        assertThat(refusal("acl role delete crew")).contains("no role has the ID");
        run("acl role delete " + id);
        assertThat(run("acl role list")).contains("No ACL roles");
    }

    @Test
    void aNamespaceComesFromAFileAndAFlagChangesOnlyItsOwnField() {
        shell.withInput("""
                name = "shop"
                meta { owner = "ann" }
                capabilities { disabled_task_drivers = ["raw_exec"] }
                """);
        run("namespace apply -");
        run("namespace apply -description=Sells shop");
        shell.withInput(run("namespace inspect sh"));
        run("namespace delete shop");
        assertThat(run("namespace list")).doesNotContain("shop");
        run("namespace apply -json -");

        assertThat(run("namespace status shop")).contains("Sells", "owner = ann", "DisabledTaskDrivers = raw_exec");
        shell.withInput("name = \"x\"\ncapabilities { disabled_drivers = [] }");
        assertThat(refusal("namespace apply -")).contains("disabled_drivers", "disabled_task_drivers");
    }
}
