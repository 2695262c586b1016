package muster.persistence;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

public final class IoFailures {
    private IoFailures() {}

    /** The cause of a failed file or socket operation in words; the JDK's message is often only a path. */
    public static String reason(@Nullable IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "it is not a folder";
        }
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        String words = failure instanceof FileSystemException file
                ? file.getReason()
                : failure == null ? null : failure.getMessage();
        return words == null ? String.valueOf(failure) : words.toLowerCase(Locale.ROOT);
    }
}
