package muster.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpellingTest {
    private static final List<String> KNOWN = List.of("memory", "memory_max", "cpu", "cores", "network");

    @ParameterizedTest
    @CsvSource({"memroy, memory", "MEMORY, memory", "memory-max, memory_max", "cpus, cpu", "netwrk, network"})
    void aSlipIsTracedToItsName(String typed, String meant) {
        assertThat(Spelling.nearest(typed, KNOWN)).contains(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "disk", "environment"})
    void anUnrelatedNameHasNoNeighbour(String typed) {
        assertThat(Spelling.nearest(typed, KNOWN)).isEmpty();
    }

    @Test
    void aTieDoesNotDependOnTheOrderOfTheNames() {
        assertThat(Spelling.nearest("cat", List.of("hat", "bat"))).contains("bat");
        assertThat(Spelling.nearest("cat", List.of("bat", "hat"))).contains("bat");
    }
}
