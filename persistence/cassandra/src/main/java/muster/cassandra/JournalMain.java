package muster.cassandra;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.cassandra.service.CassandraDaemon;

/** Runs Cassandra while holding its folder's lock and, if asked, only for as long as the parent process lives. */
public final class JournalMain {
    /** Referenced for the life of the process: a collected channel would release the lock. */
    private static FileChannel lockFile;

    private JournalMain() {}

    public static void main(String[] args) throws IOException {
        if (Boolean.getBoolean("muster.journal.tied-to-parent")) {
            Thread lifeline = new Thread(JournalMain::haltWhenParentDies, "lifeline");
            lifeline.setDaemon(true);
            lifeline.start();
        }
        Path lock = Path.of(System.getProperty("muster.journal.lock"));
        lockFile = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lockFile.tryLock() == null) {
            System.err.println("Error: another journal is using " + lock.getParent());
            System.exit(1);
        }
        CassandraDaemon.main(args);
        System.out.println("==> Journal ready on " + System.getProperty("muster.journal.address"));
    }

    /** The kernel closes the parent's end of our input however it dies. Every acknowledged write is already synced. */
    private static void haltWhenParentDies() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Lost the parent process: " + e.getMessage());
        }
        Runtime.getRuntime().halt(0);
    }
}
