package muster.client.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import muster.client.driver.rawexec.RawExecDriver;
import muster.client.os.ExitWatcher;
import muster.client.os.Sweeper;
import org.junit.jupiter.api.Test;

class DriversTest {
    private static Drivers drivers(boolean enabled, boolean allowed) {
        try (ExitWatcher exits = new ExitWatcher();
                Sweeper sweeper = new Sweeper()) {
            return new Drivers(List.of(new RawExecDriver(enabled, exits, sweeper)), name -> allowed);
        }
    }

    @Test
    void rawExecRunsOnlyIfEnabledAndAllowed() {
        assertThat(drivers(true, true).usable("raw_exec").name()).isEqualTo("raw_exec");
        assertThatThrownBy(() -> drivers(false, true).usable("raw_exec")).hasMessageContaining("enabled = true");
        assertThatThrownBy(() -> drivers(true, false).usable("raw_exec")).hasMessageContaining("not allowed");
        assertThat(drivers(true, false).health()).isEmpty();
    }
}
