package muster.client.network;

import java.io.IOException;
import java.nio.file.Path;

/** Makes network namespaces that containers can join, each held by an idle container. Its methods block. */
public interface NetworkHolder {
    String nameFor(String allocationId);

    /**
     * Returns the file of the new namespace.
     *
     * @param hostname empty for any
     * @param owner a folder that exists for as long as the container is needed
     */
    Path start(String name, String hostname, Path owner) throws IOException;

    boolean isRunning(String name) throws IOException;

    void remove(String name) throws IOException;
}
