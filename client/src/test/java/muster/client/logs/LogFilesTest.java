package muster.client.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogFilesTest {
    /** A whole file has 9 bytes. */
    @ParameterizedTest
    @CsvSource({
        "2, 9990, 2 3",
        "1, 90, 1",
        "1, 10, 0 1",
        "2, 910, 0 1 2",
        "1, 190, 2",
        "1, 0000000000000, 2 3 4 5 6 7 8 9 10 11 12"
    })
    void theOldestGoButShortOnesPushNothingOut(int files, String sizes, String kept, @TempDir Path folder)
            throws IOException {
        LogFiles logs = LogFiles.of(folder, "web", "stdout");
        for (int number = 0; number < sizes.length(); number++) {
            Files.write(logs.file(number), new byte[sizes.charAt(number) - '0']);
        }

        logs.trim(sizes.length() - 1, new TaskLogs.Rotation(files, 9));

        assertThat(logs.sizes().keySet().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .isEqualTo(kept);
    }
}
