package muster.cli.config;

import java.util.stream.IntStream;
import muster.hcl.source.Source;

/** Configurations from text, for tests. */
public final class Configs {
    static final String SERVER = "server { enabled = true }";
    static final String CLIENT = "client {\n enabled = true\n servers = [\"localhost\"]\n}";

    private Configs() {}

    static ConfigReader.Result read(String... files) {
        return ConfigReader.read(
                Configuration.EMPTY,
                IntStream.range(0, files.length)
                        .mapToObj(at -> Source.of("file" + (at + 1), files[at]))
                        .toList());
    }

    static Configuration values(String... files) {
        return read(files).configuration();
    }

    public static AgentConfig agent(String... files) {
        return AgentConfig.of(values(files), read(files).warnings());
    }
}
