package muster.http.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import muster.http.RunningApi;
import muster.http.json.Json;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ListPatchTest {
    private static String patch(Object before, Object after) {
        byte[] patch = ListPatch.between(
                before.toString().getBytes(UTF_8), after.toString().getBytes(UTF_8));
        return patch == null ? null : new String(patch, UTF_8);
    }

    private static ArrayNode rows(List<Integer> ids) {
        return Json.array(ids, id -> Json.object().put("ID", id).put("Text", "é},{\"]".repeat(id)));
    }

    @Test
    void onlyWhatChangedIsSpeltOut() {
        assertThat(patch("[{\"a\":1},{\"a\":2},{\"a\":3},{\"a\":4}]", "[{\"a\":1},{\"a\":2},{\"b\":[3]},{\"a\":4}]"))
                .isEqualTo("[[0,2],{\"b\":[3]},[3,1]]");
    }

    @Test
    void whatIsNoListOfObjectsHasNoPatch() {
        assertThat(patch("{}", "[]")).isNull();
        assertThat(patch("[]", "null")).isNull();
        assertThat(patch("[]", "[{},[0,1]]")).isNull();
    }

    @Property(tries = 300)
    void aPatchRebuildsTheLaterList(
            @ForAll @Size(max = 12) List<@IntRange(max = 8) Integer> before,
            @ForAll @Size(max = 12) List<@IntRange(max = 8) Integer> after) {
        ArrayNode rebuilt = Json.array();
        for (JsonNode part : RunningApi.parse(patch(rows(before), rows(after)))) {
            if (part.isArray()) {
                int start = part.get(0).asInt();
                rebuilt.addAll(rows(before.subList(start, start + part.get(1).asInt())));
            } else {
                rebuilt.add(part);
            }
        }
        assertThat(rebuilt).isEqualTo(rows(after));
    }
}
