package muster.client.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFileTest {
    private record Note(String text) {}

    @TempDir
    Path folder;

    @Test
    void aFileOfALaterFormatIsNamedAndNotGuessedAt() throws IOException {
        StateFile<Note> file = new StateFile<>(folder.resolve("note"), Note.class);
        assertThat(file.read()).isEmpty();
        file.write(new Note("kept"));
        assertThat(file.read()).contains(new Note("kept"));

        Files.writeString(file.path(), Files.readString(file.path()).replace("state 1", "state 2"));

        assertThatThrownBy(file::read)
                .hasMessage(
                        file.path() + " has format 2, from a newer release of Muster: this one reads formats up to 1");
    }

    @Test
    void oneFileOfALaterFormatKeepsTheAgentOutOfTheWholeFolder() throws IOException {
        Path run = Files.createDirectories(folder.resolve("allocations/id/runs/web-1"));
        Path newer = Files.writeString(run.resolve("container"), "muster-client-state 2\nunheard of");

        assertThatThrownBy(() -> new StateFolder(folder).close())
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll("web-1/container has format 2", "newer release");
        assertThat(newer).hasContent("muster-client-state 2\nunheard of");
        assertThat(folder.toFile().list()).containsExactly("allocations");
    }

    @Test
    void aDamagedIdentityIsNeverSilentlyReplaced() throws IOException {
        Files.writeString(folder.resolve("node"), "");

        try (StateFolder state = new StateFolder(folder)) {
            assertThatThrownBy(state::credentials)
                    .hasMessageContaining("is damaged")
                    .hasMessageContaining("join as a new node");
        }
    }
}
