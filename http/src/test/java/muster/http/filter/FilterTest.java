package muster.http.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import muster.http.RunningApi;
import muster.http.edge.ApiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
    private static final JsonNode SUBJECT = RunningApi.parse("""
            {"ID": "web-1", "Priority": 50, "Stop": false, "Parent": "", "Periodic": null, "Tags": ["eu", "v2"],
             "Meta": {"team": "shop", "a.b": "c"}, "Groups": [{"Name": "x", "Count": 0}, {"Name": "y", "Count": 2}]}""");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ID == "web-1"; true
            ID == web-1; true
            ID != `web-1`; false
            Priority == 50 and Stop == false; true
            Priority == "50"; true
            Parent == "" and Periodic is nil; true
            Periodic is not nil; false
            Tags is not empty and Parent is empty; true
            "eu" in Tags and "us" not in Tags; true
            "team" in Meta and Meta.team == "shop"; true
            Meta["a.b"] == c; true
            "/Meta/a.b" == "c"; true
            Meta.absent == "x"; false
            Meta.absent != "x"; true
            ID contains "b-" and Tags not contains "e"; true
            ID matches "^web-[0-9]$" and ID not matches "^eb"; true
            Stop == true and Stop == true or Priority == 50; true
            Stop == true and (Stop == true or Priority == 50); false
            not Stop == true and not not Priority == 50; true
            Groups.1.Name == y and Groups[0].Name == x; true
            "y" in Groups.Name; true
            any Groups as group { group.Count == 2 and Priority == 50 }; true
            all Groups as group { group.Count == 2 }; false
            any Meta as key, value { key == team and value == shop }; true
            """)
    void evaluates(String expression, boolean expected) {
        assertThat(Filter.parse(expression).accepts(() -> SUBJECT)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ID ===; expected a value at column 6
            ID == "open; not closed
            (ID == a; expected ")"
            ID == a b; not "b"
            Priorty == 1; did you mean "Priority"
            Priority == high; compared with a number
            Stop == maybe; true or false
            ID matches "("; regular expression
            """)
    void refusesNamingTheCause(String expression, String cause) {
        assertThatThrownBy(() -> Filter.parse(expression).accepts(() -> SUBJECT))
                .isInstanceOf(ApiException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void nestingIsLimited() {
        assertThatThrownBy(() -> Filter.parse("(".repeat(10_000))).hasMessageContaining("nested deeper");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ID == none and Groups.Nmae == x; "Groups.Nmae": did you mean "Name"
            Groups.0.Count == many; compared with a number
            Priority.Level == 1; no field "Priority.Level"
            Priority matches "5"; needs a field that is text
            any Grops as group { group.Count == 1 }; no field "Grops"
            any Groups as group { Count == 1 }; no field "Count"
            any Tags as tag { all Groups as at, group { group.Cuont == 1 } }; did you mean "Count"
            """)
    void aSpecimenShowsMistakesThatNoSubjectWouldReach(String expression, String cause) {
        assertThatThrownBy(() -> Filter.parse(expression).fitting(SUBJECT)).hasMessageContaining(cause);
    }
}
