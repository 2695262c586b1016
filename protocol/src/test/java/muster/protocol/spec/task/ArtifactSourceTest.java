package muster.protocol.spec.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArtifactSourceTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://h/a.zip//in?x=1&archive=zip | false | https://h/a.zip?x=1 | in | {archive=zip}
            https://github.com/o/r/releases/a.tgz | false | https://github.com/o/r/releases/a.tgz | '' | {}
            git::https://h/r.git//site?ref=v%2F1 | true | https://h/r.git | site | {ref=v/1}
            github.com/o/r | true | https://github.com/o/r.git | '' | {}
            github.com/o/r/docs?depth=1 | true | https://github.com/o/r.git | docs | {depth=1}
            git@h:o/r.git//site | true | git@h:o/r.git | site | {}
            """)
    void aSourceIsTakenApart(String written, boolean git, String url, String folder, String options) {
        ArtifactSource source = ArtifactSource.parse(written, Map.of());

        assertThat(source).isEqualTo(new ArtifactSource(git, url, folder, source.options()));
        assertThat(source.options()).hasToString(options);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3::https://bucket/key | not from s3::
            file:///etc/hosts | only from http://
            git::https://h/r?checksum=1 | no option "checksum"
            """)
    void otherSourcesAreRefused(String written, String reason) {
        assertThatThrownBy(() -> ArtifactSource.parse(written, Map.of())).hasMessageContaining(reason);
    }
}
