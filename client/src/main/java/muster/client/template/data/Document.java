package muster.client.template.data;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import muster.client.template.function.JsonText;
import muster.client.template.value.Dict;
import muster.client.template.value.Nil;
import muster.client.template.value.Struct;
import muster.client.template.value.Values;
import muster.protocol.schema.Bytes;

/** A part of an answer's JSON. What is absent reads as empty, so a template runs on and names all that it needs. */
public record Document(Object json) {
    public static final Document NOTHING = new Document(Nil.NIL);

    public static Document parse(Bytes json) {
        return new Document(JsonText.read(json.toArray(), true));
    }

    public boolean isEmpty() {
        return !Values.isTrue(json);
    }

    Document get(String name) {
        return json instanceof Dict dict ? new Document(dict.get(name)) : NOTHING;
    }

    String text(String name) {
        return get(name).json instanceof String text ? text : "";
    }

    long number(String name) {
        return get(name).json instanceof Long number ? number : 0;
    }

    Stream<Document> elements() {
        return json instanceof List<?> list ? list.stream().map(Document::new) : Stream.empty();
    }

    Set<String> names() {
        return json instanceof Dict dict ? dict.entries().keySet() : Set.of();
    }

    List<String> sortedTexts(String name) {
        return get(name)
                .elements()
                .map(element -> Values.text(element.json))
                .sorted()
                .toList();
    }

    Dict textMap(String name) {
        Dict map = new Dict("");
        get(name).names().forEach(key -> map.put(key, get(name).text(key)));
        return map;
    }

    /** Gives a struct the fields of these names, as they are here. */
    Struct copyTo(Struct struct, String... fields) {
        for (String field : fields) {
            struct.with(field, get(field).json == Nil.NIL ? "" : get(field).json);
        }
        return struct;
    }
}
