package muster.cli.agent;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import muster.cli.config.AgentConfig;
import muster.cli.config.ConfigFiles;
import muster.cli.config.ConfigReader;
import muster.cli.config.Configuration;
import muster.cli.config.Key;
import muster.cli.config.Keys;
import muster.cli.config.Listener;
import muster.cli.terminal.CommandFailure;
import muster.hcl.source.Source;
import muster.hcl.value.Mapping;
import muster.hcl.value.Sequence;
import muster.hcl.value.Value;
import muster.hcl.value.ValueException;
import picocli.CommandLine.Option;

/** The flags of {@code muster agent}. All but the files and {@code -dev} stand for a key, and win over files. */
final class AgentFlags {
    @Option(
            names = "-config",
            paramLabel = "PATH",
            description = "A file or folder, HCL or JSON. Repeatable; later ones win.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "-consul-config",
            paramLabel = "PATH",
            description = "A Consul agent's file or folder: its watches, services and checks load. Repeatable.")
    List<Path> consulFiles = new ArrayList<>();

    @Option(
            names = "-dev",
            description =
                    "Be a server, a client and a journal on loopback. State is thrown away unless -data-dir is given.")
    boolean dev;

    @Option(names = "-server", description = "Be a server.")
    boolean server;

    @Option(names = "-client", description = "Be a client, which runs tasks.")
    boolean client;

    @Option(names = "-data-dir", paramLabel = "DIR", description = "Where the agent keeps its state.")
    String dataDir = "";

    @Option(names = "-bind", paramLabel = "ADDRESS", description = "The address to listen on. Default: 127.0.0.1.")
    String bind = "";

    @Option(names = "-node", paramLabel = "NAME", description = "The agent's name. Default: the host's.")
    String name = "";

    @Option(names = "-region", paramLabel = "NAME", description = "Default: global.")
    String region = "";

    @Option(names = "-dc", paramLabel = "NAME", description = "The datacenter. Default: dc1.")
    String datacenter = "";

    @Option(names = "-log-level", paramLabel = "LEVEL", description = "trace, debug, info, warn, error or off.")
    String logLevel = "";

    @Option(names = "-log-json", description = "Log one JSON object a line.")
    boolean logJson;

    @Option(
            names = "-journal",
            split = ",",
            paramLabel = "HOST:PORT",
            description = "Server: the journal's Cassandra nodes.")
    List<String> journal = new ArrayList<>();

    @Option(
            names = "-bootstrap-expect",
            paramLabel = "N",
            description = "Server: how many there are. Above 1, they need -journal.")
    String bootstrapExpect = "";

    @Option(names = "-servers", split = ",", paramLabel = "HOST:PORT", description = "Client: servers to dial.")
    List<String> servers = new ArrayList<>();

    /** A client dials these. Servers meet in the journal, so they have no use for them. */
    @Option(
            names = {"-retry-join", "-join"},
            hidden = true)
    List<String> join = new ArrayList<>();

    @Option(names = "-node-class", paramLabel = "NAME", description = "Client: a class that jobs can ask for.")
    String nodeClass = "";

    @Option(names = "-node-pool", paramLabel = "NAME", description = "Client: its pool. Default: default.")
    String nodePool = "";

    @Option(names = "-meta", paramLabel = "KEY=VALUE", description = "Client: metadata. Repeatable.")
    Map<String, String> meta = new TreeMap<>();

    @Option(
            names = "-network-interface",
            paramLabel = "NAME",
            description = "Client: the interface that tasks' ports are on.")
    String networkInterface = "";

    @Option(names = "-state-dir", paramLabel = "DIR", description = "Client: its own state. Default: DATA_DIR/client.")
    String stateDir = "";

    @Option(names = "-alloc-dir", paramLabel = "DIR", description = "Client: tasks' folders. Default: DATA_DIR/alloc.")
    String allocDir = "";

    @Option(names = "-acl-enabled", description = "Demand ACL tokens.")
    boolean acl;

    private static final String DEV = """
            server { enabled = true }
            client {
              enabled            = true
              network_interface  = "%s"
              stop_tasks_on_exit = true
            }
            plugin "raw_exec" {
              config { enabled = true }
            }
            """.formatted(Listener.LOOPBACK_INTERFACE);

    /** Reads the files as they are now. */
    AgentConfig load() {
        List<String> warnings = new ArrayList<>();
        List<Source> sources = new ArrayList<>(dev ? List.of(Source.of("-dev", DEV)) : List.of());
        sources.addAll(ConfigFiles.read(files, warnings::add));
        ConfigReader.Result read =
                ConfigReader.read(Configuration.EMPTY, sources, ConfigFiles.read(consulFiles, warnings::add));
        warnings.addAll(read.warnings());
        Configuration merged =
                journal.isEmpty() ? read.configuration() : read.configuration().without(Keys.CONTACT_POINTS);
        for (Given flag : given()) {
            merged = flag.over(merged);
        }
        AgentConfig config = AgentConfig.of(merged, warnings);
        if (!dev && config.get(Keys.DATA_DIR).isEmpty()) {
            throw new CommandFailure("the agent needs a folder for its state: set data_dir, or give -data-dir");
        }
        return config;
    }

    private List<Given> given() {
        return List.of(
                Given.ifOn("-server", Keys.SERVER, server),
                Given.ifOn("-client", Keys.CLIENT, client),
                Given.ifOn("-acl-enabled", Keys.ACL, acl),
                Given.ifOn("-log-json", Keys.LOG_JSON, logJson),
                new Given("-data-dir", Keys.DATA_DIR, Value.of(dataDir)),
                new Given("-bind", Keys.BIND_ADDR, Value.of(bind)),
                new Given("-node", Keys.NAME, Value.of(name)),
                new Given("-region", Keys.REGION, Value.of(region)),
                new Given("-dc", Keys.DATACENTER, Value.of(datacenter)),
                new Given("-log-level", Keys.LOG_LEVEL, Value.of(logLevel)),
                new Given("-bootstrap-expect", Keys.BOOTSTRAP_EXPECT, Value.of(bootstrapExpect)),
                new Given("-node-class", Keys.NODE_CLASS, Value.of(nodeClass)),
                new Given("-node-pool", Keys.NODE_POOL, Value.of(nodePool)),
                new Given("-network-interface", Keys.NETWORK_INTERFACE, Value.of(networkInterface)),
                new Given("-state-dir", Keys.STATE_DIR, Value.of(stateDir)),
                new Given("-alloc-dir", Keys.ALLOC_DIR, Value.of(allocDir)),
                Given.list("-journal", Keys.CONTACT_POINTS, journal),
                Given.list("-servers", Keys.SERVERS, servers),
                Given.list("-retry-join", Keys.RETRY_JOIN, server ? List.of() : join),
                Given.list("-retry-join", Keys.SERVER_JOIN.retry(), join),
                new Given(
                        "-meta",
                        Keys.META,
                        Mapping.object(meta.entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, pair -> Value.of(pair.getValue()))))));
    }

    private record Given(String flag, Key<?> key, Value value) {
        static Given ifOn(String flag, Key<Boolean> key, boolean on) {
            return new Given(flag, key, on ? Value.of(true) : Value.NULL);
        }

        static Given list(String flag, Key<?> key, List<String> items) {
            return new Given(flag, key, items.isEmpty() ? Value.NULL : Sequence.ofStrings(items));
        }

        Configuration over(Configuration earlier) {
            try {
                return earlier.with(key, value);
            } catch (ValueException e) {
                throw new CommandFailure(flag + ": " + e.getMessage(), e);
            }
        }
    }
}
