package muster.client.logs;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import muster.client.os.ExitWatcher;
import muster.client.os.Folders;
import muster.client.os.Threads;

/** Sets up tasks' logs, and on one thread rotates them all as their pumps begin new files. */
public final class LogCollector implements AutoCloseable {
    private final ExitWatcher exits;
    private final WatchService watcher;
    private final Map<WatchKey, List<LogPump>> watched = new ConcurrentHashMap<>();

    public LogCollector(ExitWatcher exits) throws IOException {
        this.exits = exits;
        watcher = FileSystems.getDefault().newWatchService();
        Threads.start("logs", this::run);
    }

    /** Begins or resumes collecting. The two folders must be on one file system. */
    public TaskLogs open(String task, Path privateFolder, Path logFolder, TaskLogs.Rotation rotation)
            throws IOException {
        Folders.create(privateFolder, Folders.PRIVATE);
        WatchKey key = privateFolder.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
        List<LogPump> pumps = new CopyOnWriteArrayList<>();
        watched.put(key, pumps);
        TaskLogs logs = new TaskLogs(pumps, () -> {
            key.cancel();
            watched.remove(key);
        });
        try {
            for (String stream : List.of("stdout", "stderr")) {
                LogPump pump =
                        new LogPump(exits, privateFolder, stream, LogFiles.of(logFolder, task, stream), rotation);
                pumps.add(pump);
                pump.start();
            }
        } catch (IOException | RuntimeException e) {
            logs.release();
            throw e;
        }
        return logs;
    }

    private void run() {
        try {
            while (true) {
                WatchKey key = watcher.take();
                key.pollEvents();
                key.reset();
                watched.getOrDefault(key, List.of()).forEach(LogPump::publish);
            }
        } catch (InterruptedException | ClosedWatchServiceException e) {
            watched.clear();
        }
    }

    @Override
    public void close() throws IOException {
        watched.values().forEach(pumps -> pumps.forEach(LogPump::release));
        watcher.close();
    }
}
