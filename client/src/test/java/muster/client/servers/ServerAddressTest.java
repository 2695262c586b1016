package muster.client.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServerAddressTest {
    @ParameterizedTest
    @CsvSource({"one.example,one.example:4647", "127.0.0.1:80,127.0.0.1:80", "[::1],[::1]:4647", "[::1]:9,[::1]:9"})
    void thePortIsOptional(String written, String meant) {
        assertThat(ServerAddress.parse(written)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "http://one:4647", "one:0", "one:70000", "provider=aws tag_key=x"})
    void anythingElseIsRefusedByName(String written) {
        assertThatThrownBy(() -> ServerAddress.parse(written)).hasMessageContaining("\"" + written + "\"");
    }
}
