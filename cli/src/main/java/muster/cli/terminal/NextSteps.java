package muster.cli.terminal;

import java.util.Optional;

/** What to try on a cluster that has just come up. */
public final class NextSteps {
    private NextSteps() {}

    /** {@code consul} is the address of Consul's API, where that is not the usual one. */
    public static String at(String address, Optional<String> consul) {
        return """
                Try, in another terminal:
                  export NOMAD_ADDR=%s%s
                  bin/muster job run conf/jobs/hello.nomad.hcl
                  bin/muster alloc logs -f -job hello
                  bin/muster watch /v1/job/hello/allocations
                  bin/muster audit log
                Or in a browser: %s/ui
                """.formatted(address, consul.map(" CONSUL_HTTP_ADDR="::concat).orElse(""), address);
    }
}
