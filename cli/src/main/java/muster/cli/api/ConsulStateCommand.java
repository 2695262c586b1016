package muster.cli.api;

import muster.cli.terminal.Report;
import muster.cli.terminal.Terminal;
import picocli.CommandLine.Mixin;

/** A read of keys or of the catalog, now or in the past. */
public abstract class ConsulStateCommand extends ConsulCommand {
    @Mixin
    protected FormatFlags format = new FormatFlags();

    @Mixin
    PastFlag past = new PastFlag();

    protected abstract void show(Api api, Report report);

    @Override
    protected final void run(Api api, Terminal terminal) {
        show(past.applyTo(api), format.report(terminal, false));
    }
}
