package muster.client.api;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import muster.client.allocation.AllocationFolder;
import muster.client.os.ConfinedRoot;

/** An allocation's folder as callers may see it: nothing outside it, by dots or by links, and no secrets. */
record ConfinedFiles(AllocationFolder folder) {

    /** The real place of a path that is relative to the allocation's folder, whether or not it begins with a slash. */
    Path resolve(String path) throws IOException {
        try {
            Path named = permitted(folder.root().resolve("./" + path).normalize(), path);
            return permitted(named.toRealPath(), path);
        } catch (InvalidPathException e) {
            throw Refusal.badRequest("parameter path is not a path: " + e.getReason());
        } catch (FileSystemException e) {
            throw Refusal.notFound(path + ": no such file or directory");
        }
    }

    private Path permitted(Path place, String path) {
        if (!place.startsWith(folder.root())) {
            throw new Refusal(403, path + ": path escapes the allocation's folder");
        }
        if (folder.isSecret(place)) {
            throw new Refusal(403, path + ": reading secrets is prohibited");
        }
        return place;
    }

    String nameOf(Path place) {
        return folder.root().relativize(place).toString();
    }

    /** Holds a resolved place, so that a task that swaps a folder for a link or a pipe meanwhile gains nothing. */
    ConfinedRoot.Held hold(Path place) throws IOException {
        String name = nameOf(place);
        ConfinedRoot.Held held;
        try {
            held = new ConfinedRoot(folder.root()).open(name, ConfinedRoot.IfAbsent.FAIL);
        } catch (NoSuchFileException e) {
            throw Refusal.notFound(name + ": no such file or directory");
        }
        if (!held.inside().equals(Path.of("/", name))) {
            held.close();
            throw new Refusal(409, name + " became a link while it was being opened");
        }
        return held;
    }

    SeekableByteChannel open(Path file) throws IOException {
        try (ConfinedRoot.Held held = hold(file)) {
            if (!Files.isRegularFile(held.path())) {
                throw Refusal.badRequest(nameOf(file) + " is not a regular file");
            }
            return Files.newByteChannel(held.path());
        }
    }
}
