package muster.client.api.port;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import javax.net.ssl.SSLSocket;
import muster.protocol.tls.Handshake;
import org.jspecify.annotations.Nullable;

/** @param socket the plain one, or TLS over it */
record TcpLink(Socket plain, Socket socket, Readers readers) implements Link {
    /** Does not wait for the caller: a handshake comes with the first read. */
    static TcpLink over(Socket plain, @Nullable Handshake tls, Readers readers) throws IOException {
        plain.setTcpNoDelay(true);
        plain.setKeepAlive(true);
        if (tls == null) {
            return new TcpLink(plain, plain, readers);
        }
        SSLSocket secured = (SSLSocket) tls.context().getSocketFactory().createSocket(plain, null, true);
        secured.setSSLParameters(tls.parameters());
        return new TcpLink(plain, secured, readers);
    }

    @Override
    public InputStream in() throws IOException {
        return socket.getInputStream();
    }

    @Override
    public OutputStream out() throws IOException {
        return socket.getOutputStream();
    }

    @Override
    public void patience(Duration longest) throws IOException {
        plain.setSoTimeout((int) longest.toMillis());
    }

    @Override
    public void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    @Override
    public Presence watch() {
        return readers.watch((InetSocketAddress) plain.getRemoteSocketAddress());
    }

    @Override
    public void close() throws IOException {
        plain.close();
    }
}
