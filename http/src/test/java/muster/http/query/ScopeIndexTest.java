package muster.http.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import muster.protocol.row.Table;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.StringLength;

class ScopeIndexTest {
    @Property(seed = "1", tries = 300)
    void findsExactlyThePrefixesThatCoverARow(
            @ForAll Set<@CharRange(from = 'a', to = 'c') @StringLength(max = 4) String> prefixes,
            @ForAll @CharRange(from = 'a', to = 'c') @StringLength(max = 5) String key) {
        ScopeIndex<String> index = new ScopeIndex<>();
        prefixes.forEach(prefix -> index.add(Table.JOB.startingWith(prefix), prefix));
        index.add(Table.NODE.all(), "another table");
        index.add(Table.JOB.row(key), "left");
        index.remove(Table.JOB.row(key), "left");

        Set<String> found = new HashSet<>();
        index.collect(Table.JOB.row(key), found);

        assertThat(found).isEqualTo(prefixes.stream().filter(key::startsWith).collect(Collectors.toSet()));
    }
}
