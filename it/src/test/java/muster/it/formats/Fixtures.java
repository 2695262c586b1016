package muster.it.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import muster.persistence.keys.KeySource;
import muster.persistence.keys.RootKey;
import muster.protocol.schema.Bytes;

/** The files that hold what released formats look like. They are only ever added to. See docs/formats.md. */
final class Fixtures {
    static final Path FOLDER = Path.of("src/test/formats");
    static final boolean ADDING = Boolean.getBoolean("formats.add");
    static final String HOW_TO_ADD = "mvn -q -Dquick -pl it -am package -Dtest='Frozen*Test' -Dformats.add";

    /** It seals nothing but these files. */
    static final RootKey KEY =
            new RootKey("00000000-0000-4000-8000-000000000001", Bytes.utf8("a test key, which guards nothing"));

    static final KeySource KEYS = id -> KEY;

    private Fixtures() {}

    static void append(String file, List<String> fresh) {
        assertThat(fresh).noneMatch(line -> line.contains("\n"));
        try {
            Files.createDirectories(FOLDER);
            Files.write(FOLDER.resolve(file), fresh, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> lines(String file) {
        Path path = FOLDER.resolve(file);
        try {
            return ADDING && !Files.exists(path) ? List.of() : Files.readAllLines(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
