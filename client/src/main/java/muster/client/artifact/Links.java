package muster.client.artifact;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** Makes sure that no symbolic link in a tree leads out of it, by itself or by way of others. */
final class Links {
    private static final int MOST_HOPS = 40;

    private Links() {}

    static void requireInside(Path root) throws IOException {
        List<Path> links;
        try (Stream<Path> tree = Files.walk(root)) {
            links = tree.filter(Files::isSymbolicLink).toList();
        }
        for (Path link : links) {
            if (!staysInside(root, link)) {
                throw new IOException("its symbolic link \"%s\" escapes its folder".formatted(root.relativize(link)));
            }
        }
    }

    /** Step by step as the kernel would, except that what it leads to need not exist. */
    private static boolean staysInside(Path root, Path link) throws IOException {
        Deque<Path> steps = new ArrayDeque<>();
        root.relativize(link).forEach(steps::add);
        Path place = root;
        for (int hops = 0; !steps.isEmpty(); ) {
            Path next = place.resolve(steps.pop()).normalize();
            if (!next.startsWith(root)) {
                return false;
            }
            if (!Files.isSymbolicLink(next)) {
                place = next;
                continue;
            }
            Path target = Files.readSymbolicLink(next);
            if (target.isAbsolute() || ++hops > MOST_HOPS) {
                return false;
            }
            for (int at = target.getNameCount() - 1; at >= 0; at--) {
                steps.push(target.getName(at));
            }
        }
        return true;
    }
}
