package muster.client.template.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import muster.client.template.function.Helpers;
import muster.client.template.language.Budget;
import muster.client.template.language.Delimiters;
import muster.client.template.language.GoTemplate;
import muster.client.template.language.Library;
import muster.client.template.value.Nil;
import muster.protocol.agent.TemplateQuery;
import muster.protocol.schema.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataFunctionsTest implements Source {
    private static final Map<String, String> ANSWERS = Map.of(
            "DATACENTERS ", "['dc1']",
            "KEY app/port", "{'Value': 'ODA='}",
            "KEY_TREE app", """
                    [{'Key': 'app/'}, {'Key': 'app/db/user', 'Value': 'bWU='}, {'Key': 'app/port', 'Value': 'ODA='}]""",
            "SERVICES ", "{'web': ['b', 'a'], 'db': []}",
            "SERVICE web", """
                    [{'Node': {'Node': 'n2', 'Address': '10.0.0.2'}, 'Checks': [{'Status': 'passing'}],
                      'Service': {'ID': 'two', 'Port': 82, 'Tags': ['blue'], 'Meta': {'zone': 'b'}}},
                     {'Node': {'Node': 'n1', 'Address': '10.0.0.1'}, 'Service': {'ID': 'one', 'Port': 81, 'Address': 'own'}},
                     {'Node': {'Node': 'n3'}, 'Service': {'ID': 'sick'}, 'Checks': [{'Status': 'passing'}, {'Status': 'warning'}]}]""",
            "NODES ", "[{'Node': 'n1', 'Address': '10.0.0.1', 'Meta': {'rack': 'r7'}}]",
            "NODE n1", "{'Node': {'Node': 'n1'}, 'Services': {'one': {'Service': 'web', 'Port': 81}}}",
            "VARIABLE app", "{'Path': 'app', 'ModifyTime': 1700000000000000000, 'Items': {'user': 'me', 'pass': 'a<'}}",
            "VARIABLES ", "[{'Path': 'app', 'Namespace': 'default'}]",
            "NOMAD_SERVICE api", """
                    [{'ID': 'b', 'ServiceName': 'api', 'Address': 'h2', 'Port': 2, 'Tags': ['v2']},
                     {'ID': 'a', 'ServiceName': 'api', 'Address': 'h1', 'Port': 1}]""");

    private final List<TemplateQuery> required = new ArrayList<>();

    @Override
    public Document read(TemplateQuery query) {
        return Document.parse(Bytes.utf8(
                ANSWERS.getOrDefault(query.kind() + " " + query.name(), "null").replace('\'', '"')));
    }

    @Override
    public Document require(TemplateQuery query) {
        required.add(query);
        return read(query);
    }

    private String render(String source) {
        Library library = Helpers.fresh();
        new ConsulFunctions(this, "n1").addTo(library);
        new NomadFunctions(this, "default", "global").addTo(library);
        return GoTemplate.parse(source, Delimiters.USUAL).render(Nil.NIL, library, false, Budget.usual());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            {{ key "/app/port@dc1" }} {{ keyExists "no" }} {{ keyOrDefault "no" "x" }} => 80 false x
            {{ range ls "app" }}{{ .Key }}={{ .Value }};{{ end }} => port=80;
            {{ tree "app" | explode | toJSON }} => {"db":{"user":"me"},"port":"80"}
            {{ range $folder, $pairs := tree "app" | byKey }}{{ $folder }} {{ $pairs.user.Value }}{{ end }} => db me
            {{ range service "web" }}{{ .Address }}:{{ .Port }};{{ end }} => own:81;10.0.0.2:82;
            {{ range service "blue.web" }}{{ .ID }} {{ .ServiceMeta.zone }}{{ end }} => two b
            {{ service "web|any" | len }} {{ (index (service "web" "warning") 0).Status }} => 3 warning
            {{ service "web" | byTag | len }} {{ service "web" | byMeta "zone" | sprig_keys }} => 1 [_no_zone_ b]
            {{ range services }}{{ .Name }}{{ .Tags }}{{ end }} {{ datacenters }} => db[]web[a b] [dc1]
            {{ range nodes }}{{ .Meta.rack }}{{ end }} {{ range (node).Services }}{{ .Port }}{{ end }} => r7 81
            {{ with nomadVar "app" }}{{ .user }} {{ .user.Value | toUpper }} {{ .pass | toJSON }}[{{ .no }}]{{ end }} => me ME "a\\u003c"[]
            {{ range (nomadVar "app").Tuples }}{{ .K }}={{ .V }};{{ end }} => pass=a<;user=me;
            {{ (nomadVar "app").Metadata.ModifyTime.Time.Format "2006-01-02" }} => 2023-11-14
            {{ range nomadVarList }}{{ . }}@{{ .Namespace }}{{ end }} {{ nomadVarExists "no" }} => app@default false
            {{ range nomadService "api" }}{{ .Address }}:{{ .Port }};{{ end }} => h1:1;h2:2;
            {{ range nomadService "v2.api" }}{{ .ID }}{{ end }} {{ nomadService 1 "key" "api" | len }} => b 1
            """)
    void functionsShapeTheServersAnswers(String source, String result) {
        assertThat(render(source)).isEqualTo(result);
    }

    @Test
    void onlySomeFunctionsWaitForWhatIsAbsent() {
        render(
                "{{ key `a` }}{{ keyOrDefault `b` `` }}{{ safeLs `c` }}{{ ls `d` }}{{ nomadVar `e@shop` }}{{ service `f` }}");

        assertThat(required)
                .extracting(query -> query.namespace() + ":" + query.name().charAt(0))
                .containsExactly(":a", ":c", "shop:e");
    }

    @Test
    void otherPlacesAreRefusedByName() {
        assertThatThrownBy(() -> render("{{ key `a@dc2` }}")).hasMessageContaining("no datacenter dc2");
        assertThatThrownBy(() -> render("{{ nomadService `a@east` }}")).hasMessageContaining("not east");
        assertThatThrownBy(() -> render("{{ service `web|well` }}")).hasMessageContaining("invalid filter");
    }
}
