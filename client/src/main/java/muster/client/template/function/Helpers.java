package muster.client.template.function;

import static java.util.Objects.requireNonNull;

import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import muster.client.template.language.Library;
import muster.client.template.value.Function;
import muster.client.template.value.Printf;
import muster.client.template.value.Struct;

/** The functions that compute from their arguments alone. */
public final class Helpers {
    private static final Library SHARED = build();

    private Helpers() {}

    /** A library for one rendering, since its scratch pad starts empty. */
    public static Library fresh() {
        Library library = new Library(SHARED);
        Struct scratch = Scratch.create();
        library.add("scratch", 0, none -> scratch);
        return library;
    }

    private static Library build() {
        Library library = new Library(null);
        TextFunctions.addTo(library);
        RegexFunctions.addTo(library);
        NumberFunctions.addTo(library);
        EncodingFunctions.addTo(library);
        CollectionFunctions.addTo(library);
        SprigText.addTo(library);
        SprigLists.addTo(library);
        SprigMaps.addTo(library);
        SprigLogic.addTo(library);
        SprigPaths.addTo(library);
        library.add(
                "timestamp",
                0,
                1,
                call -> Times.format(ZonedDateTime.now(ZoneOffset.UTC), call.textOr(0, Times.RFC_3339)));
        library.add("sockaddr", 1, Function.ANY, call -> Interfaces.evaluate(Printf.join(" ", call.all())));
        addMustForms(library);
        refuse(library, "Muster does not support Vault", "secret secrets pkiCert");
        refuse(library, "Muster does not support Consul Connect", "connect caLeaf caRoots");
        refuse(
                library,
                "Muster has no Consul partitions or peers",
                "partitions peerings exportedServices importedServices");
        refuse(library, "a template runs no program and writes only its destination", "plugin writeToFile");
        refuse(library, "use toJSON to look at a value", "spew_dump spew_sdump spew_printf spew_sprintf");
        return library;
    }

    /** In Sprig these report by an error what the plain ones report by a panic. Either fails the template. */
    private static void addMustForms(Library library) {
        String names = "Append Push Prepend First Rest Last Initial Reverse Uniq Without Has Slice Chunk Compact Merge"
                + " MergeOverwrite DeepCopy ToJson ToPrettyJson ToRawJson RegexMatch RegexFind RegexFindAll"
                + " RegexReplaceAll RegexReplaceAllLiteral RegexSplit";
        for (String name : names.split(" ", -1)) {
            String plain = "sprig_" + Character.toLowerCase(name.charAt(0)) + name.substring(1);
            library.add("sprig_must" + name, requireNonNull(library.find(plain)));
        }
    }

    private static void refuse(Library library, String reason, String names) {
        Arrays.stream(names.split(" ", -1)).forEach(name -> library.refuse(name, reason));
    }
}
