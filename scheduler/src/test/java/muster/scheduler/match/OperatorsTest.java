package muster.scheduler.match;

import static org.assertj.core.api.Assertions.assertThat;

import muster.protocol.node.SampleNodes;
import muster.protocol.text.Glob;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            web      | =                | web      | true
            web      | is               | db       | false
                     | =                |          | false
                     | !=               | yes      | true
            yes      | not              | yes      | false
            10       | >                | 9        | true
            1.5      | <                | 1.25     | false
            1.0      | >=               | 1        | true
            -2       | <                | 1e1      | true
            10a      | >                | 9a       | false
            east-1   | <=               | east-2   | true
                     | <                | z        | false
            client-2 | regexp           | t-[02]$  | true
            client-1 | regexp           | t-[02]$  | false
            client-1 | regexp           | [        | false
            a, b,c   | set_contains     | c, a     | true
            a,b      | set_contains_all | a,c      | false
            a,b      | set_contains_any | c,b      | true
            a,b      | set_contains_any | ab       | false
            1.10.0   | version          | >= 1.3   | true
            2.0.0-b  | version          | >= 1.3   | false
            2.0.0-b  | semver           | >= 1.3.0 | true
            1.0      | version          | newest   | false
            ''       | is_set           |          | true
                     | is_set           |          | false
                     | is_not_set       |          | true
            a        | resembles        | a        | false
            """)
    void compares(String left, String operator, String right, boolean expected) {
        assertThat(Operators.holds(left, operator, right)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "${node.unique.name}, n1", "${node.datacenter}, dc1", "${node.pool}, default", "${node.region}, eu",
        "${attr.kernel.name}, linux", "${meta.absent},", "${node.colour},", "plain, plain"
    })
    void readsPropertiesOfANode(String text, String expected) {
        assertThat(NodeProperty.parse(text, "eu").of(SampleNodes.node("n1"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "*, dc1, true",
        "east-*, east-1, true",
        "east, east-1, false",
        "*-1, east-1, true",
        "e*s*1, east-1, true",
        "ab*ba, aba, false",
        "e.st, east, false",
        "w*, east, false"
    })
    void aStarInADatacenterStandsForAnyText(String pattern, String datacenter, boolean expected) {
        assertThat(Glob.of(pattern).matches(datacenter)).isEqualTo(expected);
    }
}
