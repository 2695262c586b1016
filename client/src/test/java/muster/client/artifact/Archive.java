package muster.client.artifact;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;

/** Builds archives for tests. Every file is executable, and asks for the set-user-ID bit. */
public final class Archive {
    private static final int MODE = 0b100_111_101_101;

    private record Entry(byte kind, String name, String content) {}

    private final List<Entry> entries = new ArrayList<>();

    public Archive file(String name, String content) {
        entries.add(new Entry(TarConstants.LF_NORMAL, name, content));
        return this;
    }

    public Archive link(String name, String target) {
        entries.add(new Entry(TarConstants.LF_SYMLINK, name, target));
        return this;
    }

    Archive hardLink(String name, String target) {
        entries.add(new Entry(TarConstants.LF_LINK, name, target));
        return this;
    }

    public byte[] tarGz() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        tar(new GZIPOutputStream(bytes));
        return bytes.toByteArray();
    }

    void tar(OutputStream out) throws IOException {
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(out)) {
            tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
            for (Entry each : entries) {
                boolean isFile = each.kind() == TarConstants.LF_NORMAL;
                byte[] content = isFile ? each.content().getBytes(UTF_8) : new byte[0];
                TarArchiveEntry entry = new TarArchiveEntry(each.name(), each.kind(), true);
                entry.setMode(MODE);
                entry.setSize(content.length);
                entry.setLinkName(isFile ? "" : each.content());
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
    }

    public byte[] zip() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(bytes)) {
            for (Entry each : entries) {
                ZipArchiveEntry entry = new ZipArchiveEntry(each.name());
                entry.setUnixMode(
                        MODE | (each.kind() == TarConstants.LF_SYMLINK ? UnixStat.LINK_FLAG : UnixStat.FILE_FLAG));
                zip.putArchiveEntry(entry);
                zip.write(each.content().getBytes(UTF_8));
                zip.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }
}
