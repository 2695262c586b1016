package muster.client.api.port;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import muster.protocol.rpc.ClientApi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortTest {
    private static final String LAST = "GET /last HTTP/1.1\r\nConnection: close\r\n\r\n";

    private final List<Socket> sockets = new ArrayList<>();
    private Port port;

    @BeforeEach
    void listen() throws IOException {
        port = new Port(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null);
        port.start(visit -> {
            ClientApi.Call call = visit.call();
            OutputStream out = visit.begin(200, "text/plain");
            String body = new String(call.body().toArray(), StandardCharsets.UTF_8);
            out.write("<%s|%s|%s>".formatted(call.path(), call.query(), body).getBytes(StandardCharsets.UTF_8));
            if (call.path().equals("/broken")) {
                out.flush();
                throw new IOException("half an answer");
            }
        });
    }

    @AfterEach
    void hangUp() throws IOException {
        port.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(port.address().getAddress(), port.address().getPort());
        socket.setSoTimeout(60_000);
        sockets.add(socket);
        return socket;
    }

    private String talk(String text) throws IOException {
        Socket socket = connect();
        socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @Test
    void oneConnectionCarriesRequestsOfEveryFraming() throws IOException {
        String answers = talk("PUT /a%2Fb?x=%20|y HTTP/1.1\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\nhi"
                + "PUT /chunks HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\no\r\n0\r\n\r\n"
                + "HEAD /silent HTTP/1.1\r\n\r\n"
                + LAST);

        assertThat(answers)
                .containsSubsequence(" 100 ", "</a%2Fb|x=%20|y|hi>", "</chunks||ho>", " 200 ", " 200 ", "</last||>")
                .doesNotContain("silent")
                .endsWith("0\r\n\r\n");
    }

    @Test
    void anOldCallerGetsNoChunks() throws IOException {
        assertThat(talk("GET /old HTTP/1.0\r\n\r\n")).endsWith("\r\n\r\n</old||>");
    }

    @Test
    void halfAnAnswerCannotPassForAWholeOne() throws IOException {
        assertThat(talk("GET /broken HTTP/1.1\r\n\r\n")).endsWith("</broken||>\r\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nonsense\r\n\r\n",
                "PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
                "PUT / HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n",
                "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"
            })
    void whatIsNoRequestIsRefusedAndNothingAfterItIsRead(String request) throws IOException {
        assertThat(talk(request + LAST)).startsWith("HTTP/1.1 400 ").doesNotContain("</last");
    }

    @Test
    void oversizedRequestsAreRefusedUnread() throws IOException {
        assertThat(talk("GET /" + "x".repeat(100_000))).startsWith("HTTP/1.1 400 ");
        assertThat(talk("PUT / HTTP/1.1\r\nContent-Length: 9000000\r\nExpect: 100-continue\r\n\r\n"))
                .startsWith("HTTP/1.1 413 ")
                .endsWith("8 MiB");
    }

    @Test
    void silentConnectionsGiveWayToOneThatAsks() throws IOException {
        for (int count = 0; count < Port.MOST_CONNECTIONS; count++) {
            connect();
        }

        assertThat(talk(LAST)).contains("</last||>");
        assertThat(sockets.get(0).getInputStream().read()).isNegative();
    }
}
