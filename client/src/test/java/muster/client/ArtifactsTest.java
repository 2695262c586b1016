package muster.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static muster.client.Eventually.eventually;
import static muster.client.Jobs.batch;
import static muster.client.Jobs.restarts;
import static muster.client.Jobs.task;
import static muster.protocol.allocation.ClientStatus.COMPLETE;
import static muster.protocol.allocation.ClientStatus.FAILED;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import muster.client.artifact.Archive;
import muster.client.artifact.ArtifactSettings;
import muster.client.os.UnixUser;
import muster.protocol.spec.GroupSpec;
import muster.protocol.spec.JobSpec;
import muster.protocol.spec.SampleJobs;
import muster.protocol.spec.TaskSpec;
import muster.protocol.spec.placement.EphemeralDisk;
import muster.protocol.spec.task.Artifact;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.pcollections.TreePMap;

class ArtifactsTest extends NodeFixture {
    private static final String MD5_OF_A = "0cc175b9c0f1b6a831c399e269772661";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer web;

    @BeforeEach
    void startWeb() throws IOException {
        web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        web.start();
    }

    @AfterEach
    void stopWeb() {
        web.stop(0);
    }

    private String url(String name) {
        return "http://127.0.0.1:%d/%s".formatted(web.getAddress().getPort(), name);
    }

    private String publish(String name, byte[] content) {
        web.createContext("/" + name, exchange -> answer(exchange, content));
        return url(name);
    }

    private void answer(HttpExchange exchange, byte[] content) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("X-Key"));
            exchange.sendResponseHeaders(200, content.length);
            exchange.getResponseBody().write(content);
        }
    }

    private static Artifact artifact(String source) {
        return new Artifact(source, TreePMap.empty(), TreePMap.empty(), "any", false, "local/", false);
    }

    private static TaskSpec with(String script, Artifact... artifacts) {
        return task(script).with(TaskSpec::artifacts, List.of(artifacts));
    }

    private String complaint(String id) {
        assertThat(story(reaches(id, FAILED), "main")).doesNotContain("Started");
        assertThat(file(id, "main/local")).isEmptyDirectory();
        return events(id, "main", "Failed Artifact Download").get(0).message();
    }

    @Test
    void filesAndArchivesArriveWhereTheJobSays() throws IOException {
        String plain = publish("r7.txt", "a".getBytes(UTF_8));
        String sums = publish("SUMS", ("0".repeat(32) + "  other\n" + MD5_OF_A + " *r7.txt\n").getBytes(UTF_8));
        Archive tool = new Archive().file("tool-1.0/bin/run", "#!/bin/sh\necho ran");
        String id = run(
                batch(with(
                        "local/bin/run; cat local/r7.txt secrets/renamed local/zip/tool-1.0/bin/run; ls local/kept",
                        artifact(url("${meta.rack}.txt?checksum=md5:" + MD5_OF_A + "&v=1"))
                                .with(Artifact::headers, TreePMap.singleton("X-Key", "${NOMAD_TASK_NAME}")),
                        artifact(plain + "?checksum=file:" + sums)
                                .with(Artifact::mode, "file")
                                .with(Artifact::destination, "secrets/renamed"),
                        artifact(publish("tool.tgz", tool.tarGz()) + "//*"),
                        artifact(publish("download", tool.zip()) + "?archive=zip")
                                .with(Artifact::destination, "local/zip"),
                        artifact(url("tool.tgz?archive=false")).with(Artifact::destination, "local/kept"))),
                COMPLETE);

        assertThat(output(id)).isEqualTo("ran\naa#!/bin/sh\necho rantool.tgz\n");
        assertThat(requests).startsWith("/r7.txt?v=1 main");
    }

    @Test
    void aRefusedArtifactLeavesNothingAndSaysWhy() throws IOException {
        Map<String, String> reasons = Map.of(
                publish("a.txt", "b".getBytes(UTF_8)) + "?checksum=" + MD5_OF_A,
                MD5_OF_A + " was expected",
                url("absent?token=hunter2").replace("//", "//me:hunter2@"),
                "answered 404",
                publish(
                        "link.tgz",
                        new Archive().file("a", "").link("b", "../..").tarGz()),
                "\"b\" escapes",
                publish("bomb.tgz", new Archive().file("a", "0".repeat(4 << 20)).tarGz()),
                "ephemeral_disk");

        for (Map.Entry<String, String> source : reasons.entrySet()) {
            JobSpec job = SampleJobs.editGroup(
                    batch(with("true", artifact(source.getKey()))),
                    group -> group.with(
                            GroupSpec::ephemeralDisk, group.ephemeralDisk().with(EphemeralDisk::sizeMb, 1)));
            assertThat(complaint(place(job))).contains(source.getValue()).doesNotContain("hunter2");
        }
    }

    @Test
    void aFailedDownloadIsTriedAgainAndAGoodOneIsNot() {
        web.createContext("/late", exchange -> {
            web.removeContext("/late");
            publish("late", "late".getBytes(UTF_8));
            exchange.sendResponseHeaders(503, -1);
            exchange.close();
        });
        TaskSpec task = with(
                "[ -e ran ] || ! touch ran",
                artifact(publish("early", "early".getBytes(UTF_8))),
                artifact(url("late")));

        String id = run(batch(task.with(TaskSpec::restartPolicy, restarts(2))), COMPLETE);

        assertThat(exitCodes(id)).containsExactly("1", "0");
        assertThat(requests).containsExactly("/early null", "/late null");
    }

    @Test
    void aStopEndsADownloadThatHangs() {
        web.createContext("/hangs", exchange -> requests.add("begun"));
        String id = place(batch(with("true", artifact(url("hangs")))));
        eventually(() -> assertThat(requests).isNotEmpty());

        stop(id);

        assertThat(story(reaches(id, COMPLETE), "main")).doesNotContain("Started");
    }

    /** Git's smart protocol, for the user "ann" with the password "secret". */
    private void serveGit(HttpExchange exchange, Path repository) throws IOException {
        try (exchange) {
            if (!"Basic YW5uOnNlY3JldA==".equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"git\"");
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            boolean opening = exchange.getRequestMethod().equals("GET");
            Process git = new ProcessBuilder(
                            "git",
                            "upload-pack",
                            "--stateless-rpc",
                            opening ? "--advertise-refs" : "--",
                            repository.toString())
                    .start();
            try (OutputStream input = git.getOutputStream()) {
                exchange.getRequestBody().transferTo(input);
            }
            exchange.getResponseHeaders()
                    .set("Content-Type", "application/x-git-upload-pack-" + (opening ? "advertisement" : "result"));
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write((opening ? "001e# service=git-upload-pack\n0000" : "").getBytes(UTF_8));
            git.getInputStream().transferTo(exchange.getResponseBody());
        }
    }

    @Test
    void gitGivesOneFolderOfARef() throws IOException, InterruptedException {
        Path repository = Files.createDirectory(home.resolve("repository"));
        String history = """
                commit() { echo $1 > site/page; git add .; git -c user.name=a -c user.email=a@b commit -qm $1; git tag $1; }
                git init -q; mkdir site; commit v1; commit v2""";
        assertThat(new ProcessBuilder("sh", "-ec", history)
                        .directory(repository.toFile())
                        .start()
                        .waitFor())
                .isZero();
        String source = "git::file://" + repository;
        web.createContext("/site.git", exchange -> serveGit(exchange, repository));
        String remote = "git::" + url("site.git").replace("//", "//ann:secret@");

        String id = run(
                batch(with(
                        "cat local/page local/all/site/page",
                        artifact(source + "//site?ref=v1"),
                        artifact(remote + "?depth=1").with(Artifact::destination, "local/all"))),
                COMPLETE);

        assertThat(output(id)).isEqualTo("v1\nv2\n");
        assertThat(complaint(place(batch(with("true", artifact(source + "?ref=v3"))))))
                .contains("git checkout failed");
        assertThat(complaint(place(batch(with("true", artifact(remote.replace("secret", "mistyped")))))))
                .contains("Authentication failed")
                .doesNotContain("mistyped");
    }

    @Test
    void theClientLimitsSizeAndTime() throws IOException, ReflectiveOperationException {
        restartAgentWith(new ArtifactSettings(Duration.ZERO, 3, Duration.ZERO, 0, 0, false, List.of()));
        assertThat(complaint(place(batch(with("true", artifact(publish("four", new byte[4])))))))
                .contains("http_max_size");

        restartAgentWith(new ArtifactSettings(Duration.ofMillis(50), 0, Duration.ZERO, 0, 0, false, List.of()));
        web.createContext("/hangs", exchange -> requests.add("begun"));
        assertThat(complaint(place(batch(with("true", artifact(url("hangs")))))))
                .contains("http_read_timeout");
    }

    @Test
    void headersDoNotFollowARedirectToAnotherHost() {
        String elsewhere = publish("real", new byte[1]).replace("127.0.0.1", "localhost");
        web.createContext("/moved", exchange -> {
            exchange.getResponseHeaders().set("Location", elsewhere);
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });

        run(
                batch(with(
                        "[ -s local/moved ]",
                        artifact(url("moved")).with(Artifact::headers, TreePMap.singleton("X-Key", "mine")))),
                COMPLETE);

        assertThat(requests).containsExactly("/real null");
    }

    @Test
    void chownGivesTheFilesToTheTasksUser() throws IOException {
        SampleRuntimes.need(UnixUser.agentIsRoot(), "root");
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx--x--x"));
        TaskSpec task = with(
                "stat -c %U local/own local/lent",
                artifact(publish("own", new byte[1])).with(Artifact::chown, true),
                artifact(publish("lent", new byte[1])));

        assertThat(output(run(batch(task.with(TaskSpec::user, "nobody")), COMPLETE)))
                .isEqualTo("nobody\nroot\n");
    }

    @Test
    void aDamagedMarkCostsOnlyAnotherDownload() throws IOException {
        String id = place(Jobs.service(with("echo up; " + Jobs.IDLE, artifact(publish("a.txt", "a".getBytes(UTF_8))))));
        prints(id, "up");
        Files.writeString(home.resolve("client/allocations/" + id + "/tasks/main/artifact-0"), "");

        eventually(() -> assertThat(ask("PUT", "/v1/client/allocation/" + id + "/restart", "{}")
                        .status())
                .isEqualTo(200));

        prints(id, "up\nup");
        assertThat(requests).hasSize(2);
    }
}
