package muster.client.api;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import muster.client.allocation.AllocationFolder;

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

    /** Opens a resolved file step by step, so a task that swaps a folder for a link meanwhile gains nothing. */
    SeekableByteChannel open(Path file) throws IOException {
        if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Refusal.badRequest(nameOf(file) + " is not a regular file");
        }
        try (DirectoryStream<Path> root = Files.newDirectoryStream(folder.root())) {
            return root instanceof SecureDirectoryStream<Path> secure
                    ? open(secure, folder.root().relativize(file))
                    : Files.newByteChannel(file, LinkOption.NOFOLLOW_LINKS);
        }
    }

    private static SeekableByteChannel open(SecureDirectoryStream<Path> parent, Path rest) throws IOException {
        if (rest.getNameCount() == 1) {
            return parent.newByteChannel(rest, Set.of(StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS));
        }
        try (SecureDirectoryStream<Path> child =
                parent.newDirectoryStream(rest.getName(0), LinkOption.NOFOLLOW_LINKS)) {
            return open(child, rest.subpath(1, rest.getNameCount()));
        }
    }
}
