package muster.cli.terminal;

/** What to try on a cluster that has just come up. */
public final class NextSteps {
    private NextSteps() {}

    public static String at(String address) {
        return """
                Try, in another terminal:
                  export NOMAD_ADDR=%s
                  bin/muster job run conf/jobs/hello.nomad.hcl
                  bin/muster alloc logs -f -job hello
                  bin/muster watch /v1/job/hello/allocations
                  bin/muster audit log
                Or in a browser: %s/ui
                """.formatted(address, address);
    }
}
