package muster.hcl.job;

import static java.util.Objects.requireNonNullElse;
import static muster.hcl.job.JobTexts.job;
import static muster.hcl.job.JobTexts.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import muster.hcl.source.HclException;
import muster.protocol.spec.check.Findings;
import muster.protocol.spec.check.JobReview;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Validation, tested from job files because they say most briefly what a job holds. */
class JobReviewTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            priority = 101 | | | priority: must be from 1 to 100, not 101
            id = "a b" | | | id: must not hold spaces
            type = "servise" | | | did you mean "service"?
            node_pool = "a/b" | | | node_pool: must be 1 to 128 letters
            group "app" {;task "t" { driver = "x" };} | | | group: "app" is defined more than once
            periodic { cron = "@daily" } | | | periodic: is only for batch and sysbatch jobs
            type = "batch";periodic { cron = "61 * * * *" } | | | 61 * * * *
            type = "batch";periodic {;cron = "@daily";time_zone = "Mars";} | | | Mars
            type = "batch";periodic {} | | | needs either cron or crons
            type = "batch";parameterized {;meta_required = ["a"];meta_optional = ["a"];} | | | "a" is also in meta_optional
            type = "batch";update {} | | | update: is not allowed in a batch job
            type = "system" | count = 2 | | count: must be 0 or 1
            type = "system" | reschedule {} | | reschedule: is not allowed in a system job
            type = "system" | spread { attribute = meta.a } | | spread[0]: is not allowed in a system job
            constraint {;attribute = meta.a;operator = "regex";value = "b";} | | | did you mean "regexp"?
            constraint {;attribute = meta.a;regexp = "(";} | | | constraint[0].value:
            constraint {;attribute = meta.a;version = "new";} | | | constraint[0].value:
            constraint {;attribute = node.datacentre;value = "a";} | | | did you mean "${node.datacenter}"?
            constraint { attribute = meta.a } | | | constraint[0].value: is required
            | | constraint { distinct_hosts = true } | belongs in a job or a group
            affinity {;attribute = meta.a;value = "b";weight = 0;} | | | weight: must not be 0
            spread {;attribute = meta.a;target "a" { percent = 60 };target "b" { percent = 60 };} | | | add up to 120
            | count = -1 | | group["app"].count: must be at least 0
            | count = 50001 | | at most 50000
            | restart { attempts = 200 } | | 200 attempts with a delay of 15s do not fit in an interval of 30m0s
            | reschedule { attempts = 2 } | | unless unlimited = false
            | reschedule {;attempts = 20;interval = "2h";unlimited = false;} | | 20 attempts with exponential delays
            | update { auto_promote = true } | | needs a canary count
            | update { canary = 50001 } | | must be from 0 to 50000
            | update { healthy_deadline = "10m" } | | must be shorter than progress_deadline
            | migrate { health_check = "manual" } | | migrate.health_check: must be
            | disconnect {;lost_after = "1m";stop_on_client_after = "1m";} | | cannot be set together with lost_after
            | count = 9;scaling {;min = 1;max = 5;} | | count of 9 is not from 1 to 5
            | network {;port "a" { static = 70000 };} | | network[0].port["a"].static: must be from 0 to 65535
            | network {;port "a" { static = 80 };port "b" { static = 80 };} | | 80 is already taken by port "a"
            | network {;port "a" {};};network {;port "a" {};} | | network: "a" is defined more than once
            | task "a/b" { driver = "x" } | | must not hold slashes
            | | resources { memory = 9 } | task["main"].resources.memory: must be at least 10, not 9
            | | resources {;cpu = 1;cores = 1;} | cannot be set together with cores
            | | logs { max_files = 30 } | may take 300 MB
            | | kill_signal = "SIGTREM" | did you mean "SIGTERM"?
            | | kill_timeout = "11m" | must not exceed the group's progress_deadline
            | | dispatch_payload { file = "../../x" } | inside the task's directory
            | | env = { "a=b" = 1 } | "a=b" cannot be set
            | task "r" { driver = "raw_exec" } | | raw_exec needs a command
            | task "r" {;driver = "raw_exec";config {;command = "x";arg = [];};} | | config.arg: raw_exec has no setting "arg"; did you mean "args"?
            | task "r" {;driver = "raw_exec";config {;command = "x";args = "y";};} | | config.args: must be a list of strings
            | | config {;image = "x";port = [];} | config.port: docker has no setting "port"; did you mean "ports"?
            | | config {;image = "x";mount { source = "a" };} | config.mount: a mount needs a target
            | | config {;image = "x";privileged = "yes";} | config.privileged: must be true or false
            | | config {;image = "x";image_pull_timeout = 5;} | must be a duration
            | volume "v" { type = "host" } | | needs a source
            | | volume_mount {;volume = "v";destination = "/v";} | the group has no volume "v"
            multiregion {} | | | Muster does not support multiregion jobs
            vault {} | | | task["main"].vault: Muster does not support Vault
            | volume "v" { type = "csi" } | | Muster does not support CSI volumes
            | network {;mode = "bridge";cni { args = { a = "b=c" } };} | | cannot hold
            | service {;connect { native = true };} | | Muster does not support Consul Connect
            | service { address_mode = "alloc" } | | "alloc" needs a group network
            | service {;port = 80;check {;type = "grpc";interval = "1s";timeout = "1s";};} | | Muster does not support gRPC checks
            | service { name = "a_b" } | | name: must be a DNS label
            | service { provider = "etcd" } | | "etcd"
            | service { port = "web" } | | names no port of the group's network: "web"
            | service { task = "other" } | | names no task of the group: "other"
            | service { name = "a" };service { name = "a" } | | "a" is defined more than once
            | | service {;check {;type = "tcp";interval = "1s";timeout = "1s";};} | is required, since the service has no port
            | | service {;port = 80;check {;type = "http";interval = "1s";timeout = "1s";};} | path: is required
            | | service {;port = 80;check {;type = "tcp";interval = "1ms";timeout = "1s";};} | interval: must be at least 1s
            | | service {;check {;type = "script";interval = "1s";timeout = "1s";};} | command: is required
            | | service {;check {;type = "ping";interval = "1s";timeout = "1s";};} | "ping"
            | | template { destination = "a" } | needs either source or data
            | | template {;data = "x";destination = "../../a";} | destination: escapes
            | | template {;data = "x";destination = "a";change_mode = "reload";} | change_mode:
            | | template {;data = "x";destination = "a";change_mode = "script";} | change_script: is required
            | | template {;data = "x";destination = "a";change_mode = "signal";env = true;} | with env = true
            | | template {;data = "x";destination = "a";perms = "rw";} | perms: must be octal
            | | template {;data = "x";destination = "a";wait {;min = "2s";max = "1s";};} | max: must be at least 2s
            | | artifact {} | source: is required
            | | artifact {;source = "http://a/b";options { checksum = "md5:12" };} | a checksum is md5:
            | | identity { filepath = "token" } | needs file = true
            | | identity { ttl = "1h" } | is only for an identity with a name
            | | identity { change_mode = "signal" } | is required
            | | resources {;device "gpu" {};} | Muster does not support devices
            """)
    void refusesNamingTheFieldAndTheReason(String inJob, String inGroup, String inTask, String message) {
        assertThat(findings(inJob, inGroup, inTask).errors())
                .singleElement()
                .asString()
                .contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            all_at_once = true | | | all_at_once
            | count = 2;update { max_parallel = 3 } | | max_parallel: exceeds the count of 2
            | update { stagger = "1s" } | | stagger: has no effect
            | ephemeral_disk { migrate = true } | | migrate: works only as sticky does
            | task "q" { driver = "qemu" } | | no node can run "qemu"
            | task "e" { driver = "exec" } | | exec needs a command, so the task will fail
            | network { mbits = 10 } | | mbits: has no effect
            | | artifact { source = "s3::bucket/key" } | not from s3::
            | | lifecycle { hook = "prestart" } | no main task
            """)
    void acceptsWithAWarningWhatWillNotWorkAsWritten(String inJob, String inGroup, String inTask, String message) {
        Findings findings = findings(inJob, inGroup, inTask);

        assertThat(findings.errors()).isEmpty();
        assertThat(findings.warnings()).singleElement().asString().contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            type = "system" | |
            type = "sysbatch";periodic { crons = ["@daily", "*/5 * * * *"] } | |
            | count = 0;reschedule {;attempts = 5;interval = "10m";unlimited = false;} |
            | restart { attempts = 0 } | kill_signal = "int"
            constraint { distinct_hosts = true } | | identity {}
            """)
    void findsNothingInASoundJob(String inJob, String inGroup, String inTask) {
        assertThat(findings(inJob, inGroup, inTask)).isEqualTo(new Findings(List.of(), List.of()));
    }

    @Test
    void anUnknownWordIsReportedOnceAndBesideTheOtherProblems() {
        assertThat(findings("priority = 999", "restart { mode = \"sometimes\" }", "")
                        .errorText())
                .isEqualTo("""
                2 errors:

                * group["app"].restart.mode: "sometimes" is not one of "fail", "delay"
                * priority: must be from 1 to 100, not 999""");
    }

    @Test
    void aProblemPointsAtTheLineThatCausedItEvenInAnOuterBlock() {
        JobFile file = read(job("update {;canary = -1;}", "", "resources {;cpu = 1;memory = 1;}"));

        assertThatThrownBy(file::accepted)
                .isInstanceOfSatisfying(
                        HclException.class,
                        e -> assertThat(e.diagnostics())
                                .extracting(mistake -> mistake.range().text())
                                .containsExactly("canary", "memory"));
    }

    private static Findings findings(String inJob, String inGroup, String inTask) {
        String given = requireNonNullElse(inTask, "");
        String task = given.startsWith("config") ? given : given + ";config { image = \"web\" }";
        return JobReview.of(read(job(inJob, inGroup, task)).draft()).findings();
    }
}
