package muster.actors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.net.ssl.SSLSocket;
import muster.protocol.tls.Credentials;
import muster.protocol.tls.PeerName;

/** Certificates from the JDK's keytool, each of which is its own authority. */
final class SelfSigned {
    private static final String PASSWORD = "for-tests";

    private SelfSigned() {}

    static List<Credentials> trustingEachOther(Path folder, String... names)
            throws IOException, GeneralSecurityException {
        List<X509Certificate> certificates = new ArrayList<>();
        List<PrivateKey> keys = new ArrayList<>();
        for (String name : names) {
            KeyStore store = generate(folder.resolve(keys.size() + ".p12"), name);
            certificates.add((X509Certificate) store.getCertificate("own"));
            keys.add((PrivateKey) store.getKey("own", PASSWORD.toCharArray()));
        }
        return IntStream.range(0, names.length)
                .mapToObj(at -> new Credentials(certificates, List.of(certificates.get(at)), keys.get(at)))
                .toList();
    }

    private static KeyStore generate(Path file, String name) throws IOException, GeneralSecurityException {
        String flags = "-genkeypair -alias own -keyalg EC -storepass %s -dname CN=%s -ext san=dns:%s -keystore"
                .formatted(PASSWORD, name, name);
        List<String> command = new ArrayList<>(List.of(flags.split(" ", -1)));
        command.add(
                0, Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.add(file.toString());
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(keytool.onExit().join().exitValue()).as(output).isZero();
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    /** Throws if the port refuses the caller, which in TLS 1.2 is part of the handshake. */
    static Certificate shownAt(int port, Credentials caller) throws IOException {
        try (SSLSocket socket = (SSLSocket)
                caller.context(PeerName.ANY).getSocketFactory().createSocket(InetAddress.getLoopbackAddress(), port)) {
            socket.setEnabledProtocols(new String[] {"TLSv1.2"});
            socket.startHandshake();
            return socket.getSession().getPeerCertificates()[0];
        }
    }
}
