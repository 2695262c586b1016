package muster.protocol.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VersionRangeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            >= 1.3           | 1.10.0         | true  | true
            >= 1.3           | 1.2.9          | false | false
            >= 1.3           | 2.0.0-beta.1   | false | true
            >= 2.0.0-beta.2  | 2.0.0-beta.10  | true  | true
            >= 2.0.0-beta.2  | 2.1.0-alpha    | false | true
            > 2.0.0-beta     | 2.0.0          | true  | true
            > 2.0.0-1        | 2.0.0-alpha    | true  | true
            < 2.0.0-rc.1     | 2.0.0-rc       | true  | true
            > 1, <= 1.5      | v1.5.0+build.7 | true  | true
            > 1, < 1.5       | 1.5            | false | false
            1.2              | 1.2.0          | true  | true
            != 1.2           | 1.2.0-rc1      | true  | true
            >= 0             | latest         | false | false
            """)
    void prereleasesCountOnlyForSemver(String range, String version, boolean asVersion, boolean asSemver) {
        assertThat(VersionRange.parse(range, false).contains(version)).isEqualTo(asVersion);
        assertThat(VersionRange.parse(range, true).contains(version)).isEqualTo(asSemver);
    }

    @ParameterizedTest
    @CsvSource({
        "~> 1.2.0, 1.2.9, true",
        "~> 1.2.0, 1.3.0, false",
        "~> 1.2, 1.10, true",
        "~> 1.2, 2.0, false",
        "~> 1.2, 1.1, false"
    })
    void aPessimisticBoundLetsOnlyItsLastNumberRise(String range, String version, boolean expected) {
        assertThat(VersionRange.parse(range, false).contains(version)).isEqualTo(expected);
    }

    @Test
    void aWrongBoundIsQuoted() {
        assertThatThrownBy(() -> VersionRange.parse(">= 1, => 2", false)).hasMessageContaining("\"=> 2\"");
        assertThatThrownBy(() -> VersionRange.parse("~> 1.2", true)).hasMessageContaining("\"version\"");
    }
}
