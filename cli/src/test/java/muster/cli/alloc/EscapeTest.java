package muster.cli.alloc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EscapeTest {
    /** A slash stands for the return key. */
    @ParameterizedTest
    @CsvSource({"~.ls, '', true", "ls/~., ls/, true", "cd ~., cd ~., false", "~~., ~., false", "~x/, ~x/, false"})
    void onlyAtTheStartOfALineDoTheKeysHangUp(String typed, String passed, boolean hangsUp) {
        Escape escape = new Escape('~');
        StringBuilder seen = new StringBuilder();

        for (byte key : typed.replace('/', '\r').getBytes(StandardCharsets.UTF_8)) {
            seen.append(new String(escape.filter(new byte[] {key}, 1), StandardCharsets.UTF_8));
        }

        assertThat(seen.toString().replace('\r', '/')).isEqualTo(passed);
        assertThat(escape.hungUp()).isEqualTo(hangsUp);
    }
}
