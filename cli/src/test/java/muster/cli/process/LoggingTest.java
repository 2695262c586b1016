package muster.cli.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import muster.cli.config.LogLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
    private static final Logger OWN = LoggerFactory.getLogger("muster.example");
    private static final Logger DRIVER = LoggerFactory.getLogger("com.datastax.example");

    @AfterEach
    void restore() {
        Logging.apply(LogLevel.WARN, false);
        Logging.expectOutage(false);
    }

    @Test
    void librariesSpeakUpOnlyWhenDebugging() {
        Logging.apply(LogLevel.INFO, false);
        assertThat(List.of(OWN.isInfoEnabled(), OWN.isDebugEnabled(), DRIVER.isWarnEnabled()))
                .containsExactly(true, false, false);

        Logging.apply(LogLevel.DEBUG, true);
        assertThat(List.of(OWN.isDebugEnabled(), DRIVER.isWarnEnabled())).containsExactly(true, true);
    }

    @Test
    void warningsOfAnOutageReturnOnceItIsNoLongerExpected() throws ClassNotFoundException {
        for (String name : Logging.IMPATIENT) {
            Logger logger = LoggerFactory.getLogger(Class.forName(name));

            Logging.expectOutage(true);
            assertThat(logger.isWarnEnabled()).isFalse();
            Logging.expectOutage(false);
            assertThat(logger.isWarnEnabled()).isTrue();
        }
    }
}
