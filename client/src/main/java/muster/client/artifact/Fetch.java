package muster.client.artifact;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.client.discovery.run.Agenda;
import muster.client.discovery.run.Attempt;
import muster.client.os.Folders;
import muster.client.os.UnixUser;
import muster.client.task.Loop;
import muster.client.task.TaskEnvironment;
import muster.client.task.hook.TaskContext;
import muster.client.task.hook.TaskFiles;
import muster.protocol.spec.task.Artifact;
import muster.protocol.spec.task.ArtifactSource;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** One try at one artifact. It is put together in a private folder, so the task gets nothing of one that is refused. */
record Fetch(Artifact artifact, TaskContext task, ArtifactSettings settings, Agenda agenda, Attempt attempt) {
    private static final Duration MEASURE_EVERY = Duration.ofMillis(500);
    /** Real archives seldom unpack to more than twenty times their size. */
    private static final int SUSPICIOUS_RATIO = 100;

    /** Blocks until it is in place, and returns the place of something that it put there. */
    Path run() throws IOException {
        TaskEnvironment environment = task.environment();
        ArtifactSource source = ArtifactSource.parse(
                environment.interpolate(artifact.source()), environment.interpolated(artifact.options()));
        TaskFiles files = new TaskFiles(task);
        Path destination = files.resolve(artifact.destination());
        Path tries = task.stateFolder().resolve("staging");
        Folders.delete(tries);
        // A new name each time, since a git that has outlived the last agent removes its folder when it fails.
        Path staging = Files.createTempDirectory(Folders.create(tries, Folders.PRIVATE), "try");
        Duration timeout = source.git() ? settings.gitTimeout() : settings.httpTimeout();
        Loop.Timer deadline = timeout.isZero()
                ? Loop.Timer.NONE
                : agenda.after(
                        timeout,
                        () -> attempt.abort("it took longer than %s, the client's %s"
                                .formatted(
                                        Durations.format(timeout),
                                        source.git() ? "git_timeout" : "http_read_timeout")));
        try {
            Path tree = Folders.create(staging.resolve("tree"), Folders.READABLE);
            if (source.git()) {
                cloneInto(tree, source, staging);
            } else {
                downloadInto(tree, source, staging);
            }
            return place(select(tree, source.folder()), destination, new Placement(files));
        } finally {
            deadline.cancel();
            Folders.delete(tries);
        }
    }

    private void cloneInto(Path tree, ArtifactSource source, Path staging) throws IOException {
        Quota quota =
                new Quota(staging, attempt, settings.mostUnpackedBytes(), "the client's decompression_size_limit");
        AtomicBoolean cloning = new AtomicBoolean(true);
        watch(tree, quota, cloning);
        try {
            boolean unconfined = task.spec().driver().equals("raw_exec");
            new GitClone(source, staging, settings, artifact.insecure(), unconfined, attempt).into(tree);
        } finally {
            cloning.set(false);
        }
        quota.measure(tree);
    }

    /** Git writes by itself, so its folder is measured as it grows. */
    private void watch(Path tree, Quota quota, AtomicBoolean cloning) {
        agenda.after(
                MEASURE_EVERY,
                () -> agenda.offload(() -> {
                    try {
                        if (cloning.get()) {
                            quota.measure(tree);
                            watch(tree, quota, cloning);
                        }
                    } catch (IOException e) {
                        if (cloning.get()) {
                            attempt.abort(TaskFiles.explain(e));
                        }
                    }
                }));
    }

    private void downloadInto(Path tree, ArtifactSource source, Path staging) throws IOException {
        String remoteName = Download.fileName(source.url());
        Packing packing = Packing.of(source.option("archive"), remoteName);
        boolean archive = packing != null && packing.isArchive();
        if (!archive && artifact.mode().equals("dir")) {
            throw new IOException("mode \"dir\" needs an archive or a git repository");
        }
        Path single = archive ? tree : tree.resolve(fileName(source, remoteName, packing));
        Path file = packing == null ? single : staging.resolve("download");
        new Download(task.environment().interpolated(artifact.headers()), artifact.insecure(), attempt)
                .save(
                        source,
                        file,
                        new Quota(staging, attempt, settings.httpMostBytes(), "the client's http_max_size"));
        if (packing != null && archive) {
            new Unpacker(tree, unpackingQuota(file), settings.mostUnpackedFiles()).unpack(file, packing);
            return;
        }
        if (packing != null) {
            try (InputStream packed = new BufferedInputStream(Files.newInputStream(file));
                    InputStream content = packing.decompress(packed)) {
                unpackingQuota(file).save(content, single);
            }
        }
        Files.setAttribute(single, "unix:mode", TaskFiles.USUAL_MODE);
    }

    private String fileName(ArtifactSource source, String remoteName, @Nullable Packing packing) throws IOException {
        String name = source.option("filename");
        if (name.isEmpty()) {
            name = packing == null ? remoteName : remoteName.replaceFirst("(?i)\\.(gz|bz2|xz)$", "");
        }
        if (artifact.mode().equals("file")) {
            return "file";
        }
        if (name.matches("\\.{0,2}") || name.contains("/")) {
            throw new IOException("it has no usable file name: give it the option filename, or mode = \"file\"");
        }
        return name;
    }

    private Quota unpackingQuota(Path packed) throws IOException {
        long plausible = Math.max(
                (long) task.work().group().ephemeralDisk().sizeMb() << 20, Files.size(packed) * SUSPICIOUS_RATIO);
        return settings.mostUnpackedBytes() > 0 && settings.mostUnpackedBytes() < plausible
                ? new Quota(packed, attempt, settings.mostUnpackedBytes(), "the client's decompression_size_limit")
                : new Quota(
                        packed,
                        attempt,
                        plausible,
                        "which is both the group's ephemeral_disk size and %d times the download"
                                .formatted(SUSPICIOUS_RATIO));
    }

    /** Each step of the wanted folder may be a pattern that matches one entry, as {@code *} does an archive's top folder. */
    private static Path select(Path tree, String folder) throws IOException {
        Path selected = tree;
        for (String step : folder.split("/", -1)) {
            if (step.isEmpty() || step.equals(".")) {
                continue;
            }
            List<Path> matches = new ArrayList<>();
            if (Files.isDirectory(selected)) {
                try (DirectoryStream<Path> entries = Files.newDirectoryStream(selected, step)) {
                    entries.forEach(matches::add);
                }
            }
            if (matches.size() != 1 || Files.isSymbolicLink(matches.get(0))) {
                throw new IOException(
                        "it has %s \"%s\"".formatted(matches.size() > 1 ? "more than one" : "no folder", folder));
            }
            selected = matches.get(0);
        }
        return selected;
    }

    private Path place(Path fetched, Path destination, Placement placement) throws IOException {
        if (!settings.linksMayLeave()) {
            Links.requireInside(fetched);
        }
        if (artifact.chown() && UnixUser.agentIsRoot()) {
            Placement.handTo(task.user() != null ? task.user() : UnixUser.named("nobody"), fetched);
        }
        attempt.check();
        List<Path> entries = Files.isDirectory(fetched) ? Folders.list(fetched) : List.of(fetched);
        if (artifact.mode().equals("file")) {
            if (entries.size() != 1 || !Files.isRegularFile(entries.get(0), LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException("mode \"file\" needs it to hold exactly one file");
            }
            placement.moveFile(entries.get(0), destination);
            return destination;
        }
        if (Files.isDirectory(fetched)) {
            placement.moveContents(fetched, destination);
        } else {
            placement.moveFile(fetched, destination.resolve(fetched.getFileName()));
        }
        return entries.isEmpty()
                ? destination
                : destination.resolve(entries.get(0).getFileName());
    }
}
