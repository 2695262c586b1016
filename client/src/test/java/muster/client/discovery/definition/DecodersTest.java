package muster.client.discovery.definition;

import static muster.client.discovery.Written.check;
import static muster.client.discovery.Written.service;
import static muster.client.discovery.Written.watch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import muster.client.discovery.check.Probe;
import muster.protocol.watch.WatchTarget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecodersTest {
    @Test
    void namesMatchInAnyCaseAndZeroValuesAskForNothing() {
        assertThat(
                        service(
                                "{'Name':'web','Port':80,'EnableTagOverride':true,'Kind':'','Connect':{},'Check':{'Name':''},'Checks':null}"))
                .isEqualTo(service("{'name':'web','id':'web','port':'80','enable_tag_override':true}"));
    }

    @Test
    void theKeysOfMetaAreTakenExactly() {
        assertThat(service("{'name':'web','meta':{'a_b':'1','AB':'2'}}")
                        .service()
                        .meta())
                .isEqualTo(Map.of("a_b", "1", "AB", "2"));
    }

    @Test
    void checksInsideAServiceAreNumberedOnlyIfThereAreSeveral() {
        assertThat(service("{'name':'web','check':{'ttl':'1m'}}").checks())
                .extracting(CheckDefinition::id)
                .containsExactly("service:web");
        assertThat(service("{'name':'web','checks':[{'ttl':'1m'},{'ttl':'2m','CheckID':'own'},{'ttl':'3m'}]}")
                        .checks())
                .extracting(CheckDefinition::id)
                .containsExactly("service:web:1", "own", "service:web:3");
    }

    @Test
    void aCheckRunsAtMostOnceASecond() {
        CheckDefinition check = check("{'name':'port','tcp':'[::1]:80','interval':'1ms'}");

        assertThat(check.probe()).isEqualTo(new Probe.Tcp("::1", 80, null));
        assertThat(check.cadence().interval()).isEqualTo(Duration.ofSeconds(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'Port':80} | name is required
            {'Name':'a','Prot':80} | unknown field "Prot": did you mean "port"?
            {'Name':'a','Port':70000} | Port must be a whole number from 0 to 65535
            {'Name':'a','Tags':'x'} | Tags must be a list of strings
            {'Name':'a','name':'b'} | is given twice
            {'Name':'a','ID':'_nomad-x'} | must not start with _nomad-
            {'Name':'a','Meta':{'a b':'c'}} | Meta entry "a b"
            {'Name':'a','Connect':{'Native':true}} | Consul Connect
            {'Name':'a','Check':{'Args':['true'],'Interval':'1s'}} | Check.Args cannot be used: scripts come only from
            {'Name':'a','Check':{'ScriptArgs':['true'],'Interval':'1s'}} | scripts come only from
            {'Name':'a','Check':{'GRPC':'a:1','Interval':'1s'}} | Check.GRPC cannot be used
            {'Name':'a','Check':{'HTTP':'http://a'}} | Check.interval is required
            {'Name':'a','Check':{'HTTP':'ftp://a','Interval':'1s'}} | Check.HTTP is unusable
            {'Name':'a','Check':{'HTTP':'http://a','Interval':'1s','Header':{'a':['b\\r\\nc: d']}}} | is not a valid HTTP header
            {'Name':'a','Check':{'TCP':'a','Interval':'1s'}} | host:port
            {'Name':'a','Check':{'TTL':'1s','TCP':'a:1'}} | but has ttl and tcp
            {'Name':'a','Check':{'TTL':'-1s'}} | Check.TTL must be a duration
            {'Name':'a','Check':{'TTL':10}} | Check.TTL must be a duration
            {'Name':'a','Check':{'TTL':'1s','Status':'fine'}} | must be one of passing, warning, critical
            {'Name':'a','Check':{'TTL':'1s','CheckID':'serfHealth'}} | is reserved
            ['a'] | expected an object
            {'Name': | not JSON
            """)
    void aBadServiceIsRefusedByItsField(String json, String words) {
        assertThatThrownBy(() -> service(json))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    @Test
    void everyTypeOfWatchIsRead() {
        assertThat(Stream.of(
                                "'key','key':'/a'",
                                "'keyprefix','prefix':'/'",
                                "'services'",
                                "'nodes'",
                                "'service','service':'db','tag':'eu','passingonly':true",
                                "'checks'",
                                "'checks','service':'db'",
                                "'event','name':'deploy'")
                        .map(type ->
                                watch("{'args':['true'],'type':" + type + "}").target()))
                .containsExactly(
                        new WatchTarget.Key("a"),
                        new WatchTarget.KeyPrefix(""),
                        new WatchTarget.AllServices(),
                        new WatchTarget.AllNodes(),
                        new WatchTarget.Service("db", List.of("eu"), true),
                        new WatchTarget.Checks("", "any"),
                        new WatchTarget.Checks("db", ""),
                        new WatchTarget.Events("deploy"));
    }

    @Test
    void aWatchIsKnownByItsMeaningAndItsHandler() {
        String hash = watch("{'type':'service','service':'db','tag':['a','b'],'args':['x']}")
                .hash();

        assertThat(watch("{'args':['x'],'tag':['b','a'],'passingonly':false,'service':'db','type':'service'}")
                        .hash())
                .isEqualTo(hash);
        assertThat(watch("{'type':'service','service':'db','tag':['a','b'],'args':['y']}")
                        .hash())
                .isNotEqualTo(hash);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type':'keyprefx','prefix':'a','args':['x']} | not "keyprefx"
            {'type':'key','args':['x']} | key is required
            {'type':'nodes','key':'a','args':['x']} | unknown field "key"
            {'type':'nodes'} | exactly one of args, handler
            {'type':'nodes','args':['x'],'handler':'y'} | exactly one of args, handler
            {'type':'nodes','args':'x'} | args must be a list
            {'type':'nodes','handler_type':'http'} | http_handler_config.path is required
            {'type':'nodes','http_handler_config':{'path':'http://a'}} | it needs handler_type
            {'type':'checks','service':'a','state':'any','args':['x']} | either service or state
            """)
    void aBadWatchIsRefusedByItsField(String json, String words) {
        assertThatThrownBy(() -> watch(json))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }
}
