package muster.client.driver.docker.image;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import muster.client.driver.docker.engine.Engine;
import muster.client.driver.docker.engine.EngineRefusal;
import muster.client.driver.docker.engine.Request;
import muster.client.os.Folders;

/** The images that this client brought to the node, as empty files whose times tell when each was last used. */
public final class FetchedImages {
    private final Engine engine;
    private final Path folder;

    public FetchedImages(Engine engine, Path folder) {
        this.engine = engine;
        this.folder = folder;
    }

    private Path markOf(String id) {
        return folder.resolve(id.replaceAll("^sha256:|[^0-9a-f]", ""));
    }

    void add(String id) throws IOException {
        Folders.create(folder, Folders.PRIVATE);
        Files.write(markOf(id), new byte[0]);
    }

    /** Does nothing for an image that someone else put here. */
    public void used(String id) {
        markOf(id).toFile().setLastModified(System.currentTimeMillis());
    }

    /** The engine refuses to remove an image that a container uses, or that someone has given a second name. */
    public void removeUnusedSince(Instant time) throws IOException {
        for (Path mark : Folders.list(folder)) {
            if (Files.getLastModifiedTime(mark).toInstant().isBefore(time)) {
                try {
                    engine.find(Request.delete("images", mark.getFileName().toString()), Engine.LONG);
                    Files.delete(mark);
                } catch (EngineRefusal inUse) {
                    Files.setLastModifiedTime(mark, FileTime.from(Instant.now()));
                }
            }
        }
    }
}
