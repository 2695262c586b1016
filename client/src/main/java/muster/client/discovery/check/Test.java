package muster.client.discovery.check;

import java.io.IOException;
import muster.client.discovery.run.Attempt;

/** A probe that the agent runs. */
public interface Test {
    /** What is tested, to go before the reason of a failure. */
    String subject();

    /** Blocks until it has a verdict or the attempt is aborted. To throw is to be critical. */
    Verdict run(Attempt attempt, int outputLimit) throws IOException;
}
