package muster.client.driver.docker.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EngineTest {
    @ParameterizedTest
    @CsvSource({"1.24, 1.41, 41", "1.24, 1.51, 44", "1.50, 1.60, 50", "'', 1.40, 40"})
    void theVersionIsOneThatTheEngineSpeaks(String oldest, String newest, int agreed) throws IOException {
        assertThat(Engine.agree(oldest, newest)).isEqualTo(agreed);
    }

    @Test
    void anEngineThatIsTooOldIsNamed() {
        assertThatIOException().isThrownBy(() -> Engine.agree("1.12", "1.39")).withMessageContaining("1.39");
    }

    @Test
    void aJobsTextCannotChangeARequest() {
        byte[] head =
                Request.get("images", "a/b c?\r\n", "json").with("tag", "x&y").head("/v1.44");

        assertThat(new String(head, StandardCharsets.UTF_8))
                .startsWith("GET /v1.44/images/a/b%20c%3F%0D%0A/json?tag=x%26y HTTP/1.1\r\n");
    }
}
