package muster.client.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import muster.client.os.UnixUser;
import org.junit.jupiter.api.Test;

class DriversTest {
    /** Its probes give these findings in turn, and then the last again. */
    private static final class Scripted implements Driver {
        private final List<Finding> findings;
        private final AtomicInteger probes = new AtomicInteger();

        Scripted(Finding... findings) {
            this.findings = List.of(findings);
        }

        @Override
        public String name() {
            return "scripted";
        }

        @Override
        public Isolation isolation() {
            return Isolation.NONE;
        }

        @Override
        public Finding probe() {
            return findings.get(Math.min(probes.getAndIncrement(), findings.size() - 1));
        }

        @Override
        public UnixUser account(String asked) {
            return null;
        }

        @Override
        public CompletableFuture<TaskHandle> start(Launch launch) {
            return new CompletableFuture<>();
        }

        @Override
        public Optional<TaskHandle> recover(Run run) {
            return Optional.empty();
        }
    }

    @Test
    void aHealthyDriverAddsItsAttributes() {
        Scripted driver = new Scripted(Driver.Finding.healthy(Map.of("driver.scripted.version", "7")));
        try (Drivers drivers = new Drivers(List.of(driver), name -> true)) {
            assertThat(drivers.usable("scripted")).isSameAs(driver);
            assertThat(drivers.attributes()).isEqualTo(Map.of("driver.scripted", "1", "driver.scripted.version", "7"));
        }
    }

    @Test
    void aDriverThatIsOffSaysWhy() {
        try (Drivers drivers = new Drivers(List.of(new Scripted(Driver.Finding.off("it needs root"))), name -> true)) {
            assertThatThrownBy(() -> drivers.usable("scripted")).hasMessageContaining("it needs root");
            assertThat(drivers.health().get("scripted").description()).isEqualTo("it needs root");
            assertThat(drivers.attributes()).isEmpty();
        }
    }

    @Test
    void aDriverThatIsNotAllowedIsNeverProbed() {
        Scripted driver = new Scripted(Driver.Finding.healthy(Map.of()));
        try (Drivers drivers = new Drivers(List.of(driver), name -> false)) {
            assertThatThrownBy(() -> drivers.usable("scripted")).hasMessageContaining("not allowed");
            assertThat(drivers.health()).isEmpty();
            assertThat(driver.probes).hasValue(0);
        }
    }
}
