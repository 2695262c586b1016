package muster.cli.api;

import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;

/** A read of what the journal holds, which can therefore be asked of the past. */
public abstract class StateCommand extends ReadCommand {
    @Mixin
    protected PastFlag past = new PastFlag();

    @Override
    protected final int run(Api api, Terminal terminal) {
        return super.run(past.applyTo(api), terminal);
    }
}
