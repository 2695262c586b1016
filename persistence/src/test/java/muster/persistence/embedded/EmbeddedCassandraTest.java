package muster.persistence.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedCassandraTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path folder;

    @Test
    @Timeout(300)
    void aKilledParentTakesItsJournalAlongAndTheFolderStartsAgain() throws Exception {
        JournalNode node = JournalNode.onFreePorts(folder.resolve("a folder (new)"));
        Process parent = startParent(node);
        try {
            long pid = Long.parseLong(parent.inputReader().readLine());
            assertThatThrownBy(() -> EmbeddedCassandra.start(JournalNode.onFreePorts(node.dataDir())))
                    .hasMessage("journal: " + node.dataDir() + " is in use by another process");

            parent.destroyForcibly().waitFor();

            // It could take neither the folder nor the ports if the orphan had lived on.
            EmbeddedCassandra again = EmbeddedCassandra.start(node);
            again.kill();
            assertThat(again.pid()).isNotEqualTo(pid);
            assertThat(again.onExit().toCompletableFuture().join()).contains("ended with code 137");
        } finally {
            parent.destroyForcibly();
        }
    }

    @Test
    void aPortInUseIsNamed() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, LOOPBACK)) {
            assertThatThrownBy(() -> EmbeddedCassandra.start(JournalNode.alone(folder, taken.getLocalPort())))
                    .hasMessage("journal: cannot listen on 127.0.0.1:%d: address already in use", taken.getLocalPort());
        }
    }

    @Test
    void aFolderThatCannotBeMadeIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("file"));

        assertThatThrownBy(() -> EmbeddedCassandra.start(JournalNode.onFreePorts(file)))
                .hasMessage("journal: cannot write to %s: it is not a folder", file);
    }

    @Test
    void ringTokensAreEvenlySpacedWhateverOrderPeersAreNamedIn() throws IOException {
        List<InetAddress> ring = new ArrayList<>();
        for (int last : List.of(3, 1, 10, 2)) {
            ring.add(InetAddress.getByAddress(new byte[] {127, 0, 0, (byte) last}));
        }

        assertThat(ring.stream().map(own -> new JournalNode(folder, own, 9042, 9043, ring).token()))
                .containsExactly(1L, Long.MIN_VALUE + 1, (1L << 62) + 1, -(1L << 62) + 1);
    }

    @Test
    void offLoopbackANodeNeedsAPasswordAndARingCertificatesToo() throws IOException {
        InetAddress documentation = InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1});

        JournalNode lone = new JournalNode(folder, documentation, 9042, 9043, List.of());
        JournalNode ring = new JournalNode(
                folder, documentation, 9042, 9043, List.of(InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 2})));
        JournalGuard password = new JournalGuard("secret", null);

        assertThat(JournalGuard.NONE.gap(JournalNode.alone(folder, 9042))).isEmpty();
        assertThat(JournalGuard.NONE.gap(lone).orElseThrow()).contains("192.0.2.1:9042", "-password-file");
        assertThat(password.gap(lone)).isEmpty();
        assertThat(lone.storageAddress().isLoopbackAddress()).isTrue();
        assertThat(password.gap(ring).orElseThrow()).contains("192.0.2.1:9043", "-cert-file");
    }

    private static Process startParent(JournalNode node) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        node.dataDir().toString(),
                        String.valueOf(node.port()),
                        String.valueOf(node.storagePort()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Starts a journal, prints its process id and waits to be killed. */
    static final class Parent {
        private Parent() {}

        public static void main(String[] args) throws IOException {
            JournalNode node = new JournalNode(
                    Path.of(args[0]), LOOPBACK, Integer.parseInt(args[1]), Integer.parseInt(args[2]), List.of());
            System.out.println(EmbeddedCassandra.start(node).pid());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
