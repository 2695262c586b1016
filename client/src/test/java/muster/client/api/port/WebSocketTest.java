package muster.client.api.port;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Random;
import muster.protocol.rpc.ClientApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebSocketTest {
    private final ByteArrayOutputStream sent = new ByteArrayOutputStream();

    private WebSocket receiving(byte[] frames, boolean dialled) {
        return new WebSocket(new ClientApi.Tunnel(new ByteArrayInputStream(frames), sent, () -> {}), dialled);
    }

    private WebSocket receiving(String hex, boolean dialled) {
        return receiving(HexFormat.of().parseHex(hex.replace(" ", "")), dialled);
    }

    private static byte[] next(WebSocket socket) throws IOException {
        return ((WebSocket.Message) socket.receive()).bytes();
    }

    /** The frames are the examples of RFC 6455, section 5.7. */
    @Test
    void aMessageMayBeMaskedOrInPiecesWithAPingBetween() throws IOException {
        assertThat(next(receiving("8185 37fa213d 7f9f4d5158", false)))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("Hello");
        assertThat(next(receiving("0103 48656c 8900 8002 6c6f", true)))
                .asString(StandardCharsets.UTF_8)
                .isEqualTo("Hello");
        assertThat(sent.toByteArray()).startsWith(0x8a, 0x80).hasSize(6);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 125, 126, 65_535, 65_536})
    void whatOneEndSendsTheOtherReceives(int length) throws IOException {
        byte[] message = new byte[length];
        new Random(length).nextBytes(message);
        for (boolean dialled : new boolean[] {true, false}) {
            sent.reset();
            receiving("", dialled).sendText(message);

            assertThat(next(receiving(sent.toByteArray(), !dialled))).isEqualTo(message);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "8100, 1002",
        "c180 00000000, 1002",
        "8080 00000000, 1002",
        "0980 00000000, 1002",
        "81ff 0000000000400001, 1009",
        "81ff ffffffffffffffff, 1009"
    })
    void aFrameAgainstTheRulesEndsTheConversation(String frame, int code) throws IOException {
        assertThatThrownBy(receiving(frame, false)::receive).isInstanceOf(IOException.class);

        assertThat(((WebSocket.Farewell) receiving(sent.toByteArray(), true).receive()).code())
                .isEqualTo(code);
    }
}
