package muster.client.driver.docker.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static muster.client.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import muster.client.driver.docker.engine.Engine;
import muster.client.os.Parts;
import muster.client.os.Threads;
import muster.protocol.spec.driver.ConfigBlock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImagesTest {
    private static final Duration LONG = Duration.ofMinutes(5);
    private static final Images.Order ORDER = Images.Order.of(ImageName.parse("app:1"));

    @TempDir
    Path folder;

    private final Parts parts = new Parts();
    private final AtomicInteger pulls = new AtomicInteger();
    private final AtomicInteger hangUps = new AtomicInteger();

    @AfterEach
    void stop() {
        parts.close();
    }

    /** On an engine that has no image, and whose pulls never end. */
    private Images stuck(Duration longestSilence) throws IOException {
        Path socket = folder.resolve("sock");
        ServerSocketChannel listener = parts.own(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
        listener.bind(UnixDomainSocketAddress.of(socket));
        Threads.start("engine", () -> serve(listener));
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        parts.<AutoCloseable>own(timer::shutdownNow);
        Engine engine = new Engine(List.of(socket));
        return parts.own(new Images(engine, Logins.NONE, longestSilence, new FetchedImages(engine, folder), timer));
    }

    private void serve(ServerSocketChannel listener) {
        try (SocketChannel caller = listener.accept()) {
            Threads.start("engine", () -> serve(listener));
            BufferedReader request = new BufferedReader(Channels.newReader(caller, UTF_8));
            String line = request.readLine();
            if (line.contains("/images/create")) {
                pulls.incrementAndGet();
                request.skip(Long.MAX_VALUE);
                hangUps.incrementAndGet();
            } else {
                caller.write(UTF_8.encode(
                        "HTTP/1.1 " + (line.contains("/version") ? 200 : 404) + " \r\n\r\n{\"ApiVersion\": \"1.41\"}"));
            }
        } catch (IOException e) {
            // The test is over.
        }
    }

    private static void fails(CompletableFuture<?> pull, String cause) {
        assertThat(pull)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .withMessageContainingAll("app:1", cause);
    }

    @Test
    void tasksShareAPullWhichEndsWhenTheLastOfThemGivesUp() throws IOException {
        Images images = stuck(LONG);
        CountDownLatch told = new CountDownLatch(1);
        CompletableFuture<Boolean> patient = images.obtain(ORDER, LONG, news -> told.countDown());
        eventually(() -> assertThat(pulls).hasValue(1));

        fails(images.obtain(ORDER, Duration.ofMillis(400), news -> {}), "image_pull_timeout of 400ms");
        assertThat(patient).isNotDone();
        assertThat(hangUps).hasValue(0);

        patient.cancel(false);
        eventually(() -> assertThat(hangUps).hasValue(1));
        assertThat(pulls).hasValue(1);
        assertThat(told.getCount()).isZero();
    }

    @Test
    void aPullThatStallsIsGivenUp() throws IOException {
        fails(stuck(Duration.ofMillis(100)).obtain(ORDER, LONG, news -> {}), "pull_activity_timeout");
    }

    @Test
    void progressCountsLayersAndAnErrorInTheStreamFailsThePull() throws IOException {
        ObjectMapper json = new ObjectMapper();
        Pull pull = new Pull(LONG, news -> {});
        pull.hear(json.readTree("{\"id\": \"a\", \"status\": \"Already exists\"}"));
        pull.hear(
                json.readTree(
                        "{\"id\": \"b\", \"status\": \"Downloading\", \"progressDetail\": {\"current\": 1048576, \"total\": 3145728}}"));

        assertThat(pull.summary()).endsWith("1 of 2 layers, 1.0 of 3.0 MiB");
        assertThatIOException()
                .isThrownBy(() -> pull.hear(json.readTree("{\"error\": \"no space\"}")))
                .withMessage("no space");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            redis,                       redis:latest,           docker.io
            team/app:1.2,                team/app:1.2,           docker.io
            https://reg.test:5000/app,   reg.test:5000/app:latest, reg.test:5000
            localhost/app:1@sha256:0123456789abcdef0123456789abcdef, localhost/app@sha256:0123456789abcdef0123456789abcdef, localhost
            """)
    void namesAreCompleted(String written, String full, String registry) {
        assertThat(ImageName.parse(written)).hasToString(full);
        assertThat(ImageName.parse(written).registry()).isEqualTo(registry);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Redis", "a b", "../containers", "app:", "app:${version}"})
    void whatIsNoNameIsRefused(String written) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ImageName.parse(written))
                .withMessageContaining(written);
    }

    @Test
    void aStoredLoginGoesOnlyToItsOwnRegistry() throws IOException {
        Path file = Files.writeString(
                folder.resolve("config.json"),
                "\uFEFF{\"auths\": {\"https://index.docker.io/v1/\": {\"auth\": \"YW5uOmE6Yg==\"}}}");
        Logins logins = new Logins(file.toString(), "");

        String header =
                logins.header(ImageName.parse("redis"), ConfigBlock.EMPTY).orElseThrow();
        assertThat(new String(Base64.getUrlDecoder().decode(header), UTF_8))
                .contains("\"username\":\"ann\",\"password\":\"a:b\"");
        assertThat(logins.header(ImageName.parse("reg.test/redis"), ConfigBlock.EMPTY))
                .isEmpty();
    }
}
