package muster.cli.alloc;

import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.ApiCommand;
import muster.cli.api.FormatFlags;
import muster.cli.api.Reply;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Report;
import muster.cli.terminal.Table;
import muster.cli.terminal.Terminal;
import muster.cli.terminal.Words;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "fs",
        description = "List a folder of an allocation, or print a file.",
        footer = {"", "Examples:", "  muster alloc fs 5b01", "  muster alloc fs -f -tail 5b01 web/local/access.log"})
final class AllocFsCommand extends ApiCommand {
    private static final int KIB = 1024;

    record Entry(String name, boolean isDir, long size, String fileMode, String modTime) {}

    @Parameters(index = "0", paramLabel = "ALLOCATION", description = "An allocation's id, or its start.")
    String prefix = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "PATH", description = "Relative to the allocation's folder.")
    String path = "/";

    @Option(names = "-job", description = "Take the first word as a job, and read its newest allocation.")
    boolean ofJob;

    @Option(names = "-stat", description = "Describe the file or folder itself.")
    boolean stat;

    @Option(names = "-H", description = "Give sizes in bytes.")
    boolean exact;

    @Option(names = "-f", description = "Keep printing as the file grows.")
    boolean follow;

    @Mixin
    TailFlags tail = new TailFlags();

    @Mixin
    FormatFlags format = new FormatFlags();

    @Override
    protected int run(Api api, Terminal terminal) {
        RemoteText.Start start = tail.start();
        Target target = Target.find(api, prefix, ofJob);
        Report report = format.report(terminal, false);
        Reply found = target.api().get(target.files("stat").with("path", path));
        Entry entry = found.as(Entry.class);
        if (stat) {
            format.present(found, report, reply -> report.line(table(List.of(entry))));
        } else if (entry.isDir()) {
            format.present(
                    target.api().get(target.files("ls").with("path", path)),
                    report,
                    reply -> report.line(table(reply.asList(Entry.class))));
        } else if (format.wantsJson()) {
            throw new CommandFailure("-json and -t are for a folder or -stat, and not for a file's content");
        } else {
            new RemoteText(target.api(), target.files("stream").with("path", path), start, follow)
                    .copyTo(terminal.out());
        }
        return 0;
    }

    private String table(List<Entry> entries) {
        return Table.of(entries)
                .column("Mode", Entry::fileMode)
                .column("Size", entry -> exact ? String.valueOf(entry.size()) : size(entry.size()))
                .column("Modified Time", entry -> Words.time(entry.modTime()))
                .column("Name", entry -> entry.name() + (entry.isDir() ? "/" : ""))
                .or("The folder is empty");
    }

    private static String size(long bytes) {
        if (bytes < 10 * KIB) {
            return bytes + " B";
        }
        return bytes < 10 * KIB * KIB ? bytes / KIB + " KiB" : Words.mebibytes(bytes / KIB / KIB);
    }
}
