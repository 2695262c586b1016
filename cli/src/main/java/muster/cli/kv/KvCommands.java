package muster.cli.kv;

import picocli.CommandLine.Command;

@Command(
        name = "kv",
        description = "Store and read keys, as 'consul kv' does.",
        subcommands = {
            KvDeleteCommand.class,
            KvArchives.Export.class,
            KvGetCommand.class,
            KvArchives.Import.class,
            KvPutCommand.class
        })
public final class KvCommands {}
