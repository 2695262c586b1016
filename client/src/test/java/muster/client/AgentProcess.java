package muster.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.pcollections.TreePMap;

/** A client in a JVM of its own, for a test to kill. Its arguments are its folder and a server's address. */
final class AgentProcess {
    private AgentProcess() {}

    static Process start(Path home, String server) throws IOException {
        return new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xms32m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        AgentProcess.class.getName(),
                        home.toString(),
                        server)
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("agent.log").toFile())
                .start();
    }

    public static void main(String[] args) throws IOException {
        ClientAgent agent = ClientAgent.start(
                NodeFixture.settings(Path.of(args[0]), List.of(args[1]), NodeFixture.KEEPING, TreePMap.empty()));
        // Ends with the test's JVM, whatever becomes of the test.
        System.in.readAllBytes();
        agent.stopTasks();
        agent.close();
    }
}
