package muster.client.artifact;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import muster.client.discovery.run.Attempt;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class UnpackerTest {
    private static final int MOST_BYTES = 100;
    private static final int MOST_ENTRIES = 4;

    @TempDir
    Path home;

    private Path unpack(Archive archive, Packing packing) throws IOException {
        Path file = home.resolve("download");
        try (OutputStream out = Files.newOutputStream(file)) {
            switch (packing) {
                case ZIP -> out.write(archive.zip());
                case TAR_GZ -> out.write(archive.tarGz());
                case TAR_BZ2 -> archive.tar(new BZip2CompressorOutputStream(out));
                case TAR_XZ -> archive.tar(new XZOutputStream(out, new LZMA2Options(0)));
                default -> archive.tar(out);
            }
        }
        Path tree = Files.createTempDirectory(home, "tree");
        new Unpacker(tree, new Quota(home, new Attempt(), MOST_BYTES, "the limit"), MOST_ENTRIES).unpack(file, packing);
        Links.requireInside(tree);
        return tree;
    }

    @ParameterizedTest
    @EnumSource(names = {"ZIP", "TAR", "TAR_GZ", "TAR_BZ2", "TAR_XZ"})
    void filesAndInnerLinksArriveWithoutTheSetUserIdBit(Packing packing) throws IOException {
        Path tree = unpack(new Archive().link("bin/run", "../lib/é").file("/lib/é", "x".repeat(MOST_BYTES)), packing);

        assertThat(tree.resolve("bin/run")).isSymbolicLink().hasContent("x".repeat(MOST_BYTES));
        assertThat((int) Files.getAttribute(tree.resolve("bin/run"), "unix:mode") & 0xFFF)
                .isEqualTo(0b111_101_101);
    }

    @ParameterizedTest
    @EnumSource(names = {"ZIP", "TAR"})
    void nothingLeavesTheFolder(Packing packing) {
        assertThatThrownBy(() -> unpack(new Archive().file("../out", ""), packing))
                .hasMessageContaining("escapes");
        assertThatThrownBy(() -> unpack(new Archive().link("a", home.toString()), packing))
                .hasMessageContaining("escapes");
        assertThatThrownBy(() -> unpack(new Archive().link("a", ".").link("b", "a/.."), packing))
                .hasMessageContaining("escapes");
        assertThatThrownBy(() -> unpack(new Archive().link("a", "..").file("a/out", ""), packing))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> unpack(new Archive().hardLink("a", "../download"), Packing.TAR))
                .hasMessageContaining("escapes");
        assertThat(home.resolve("out")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(names = {"ZIP", "TAR"})
    void bytesAndEntriesAreCounted(Packing packing) {
        Archive many = new Archive();
        for (int at = 0; at <= MOST_ENTRIES; at++) {
            many.file("file" + at, "");
        }

        assertThatThrownBy(() -> unpack(many, packing)).hasMessageContaining("more than 4 files");
        assertThatThrownBy(() ->
                        unpack(new Archive().file("a", "x".repeat(MOST_BYTES)).file("b", "x"), packing))
                .hasMessageContaining("larger than 100 bytes");
    }
}
