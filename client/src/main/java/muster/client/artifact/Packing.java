package muster.client.artifact;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** How a download is packed. */
enum Packing {
    TAR_GZ("tar.gz", "tgz"),
    TAR_BZ2("tar.bz2", "tbz2"),
    TAR_XZ("tar.xz", "txz"),
    TAR("tar"),
    ZIP("zip"),
    GZ("gz"),
    BZ2("bz2"),
    XZ("xz");

    /** Enough for the highest preset of xz. A header may ask for gigabytes. */
    private static final int MOST_XZ_MEMORY_KIB = 128 << 10;

    private final String endings;

    Packing(String... endings) {
        this.endings = String.join(" ", endings);
    }

    /** By the {@code archive} option, or else by the end of the name. Null for a file that is taken as it is. */
    static @Nullable Packing of(String option, String fileName) throws IOException {
        if (option.matches("(?i)false|f|0")) {
            return null;
        }
        boolean named = !option.matches("(?i)|true|t|1");
        String name = (named ? "." + option : fileName).toLowerCase(Locale.ROOT);
        for (Packing packing : values()) {
            if (Arrays.stream(packing.endings.split(" ", -1)).anyMatch(ending -> name.endsWith("." + ending))) {
                return packing;
            }
        }
        if (named || name.endsWith(".zst") || name.endsWith(".tzst")) {
            throw new IOException(
                    "Muster does not unpack %s, only tar, zip, gz, bz2 and xz; archive = false keeps the file as it is"
                            .formatted(named ? option : "zstd"));
        }
        return null;
    }

    /** Whether it holds named entries, or else only one file's bytes. */
    boolean isArchive() {
        return this != GZ && this != BZ2 && this != XZ;
    }

    InputStream decompress(InputStream in) throws IOException {
        return switch (this) {
            case GZ, TAR_GZ ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case BZ2, TAR_BZ2 -> new BZip2CompressorInputStream(in, true);
            case XZ, TAR_XZ -> new XZInputStream(in, MOST_XZ_MEMORY_KIB);
            case TAR, ZIP -> in;
        };
    }
}
