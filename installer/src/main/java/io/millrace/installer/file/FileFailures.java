package io.millrace.installer.file;

import io.millrace.proto.UserException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;

/** Words a failure to read or write a file. */
public final class FileFailures {
    private FileFailures() {}

    public static UserException cannot(String verb, Path file, IOException failure) {
        String problem = "Cannot " + verb + " " + file + ": ";
        if (failure instanceof NoSuchFileException) {
            return new UserException(problem + "no such file or folder.", "Check the path.", failure);
        }
        if (failure instanceof AccessDeniedException) {
            return new UserException(
                    problem + "permission denied.", "Run Millrace as the user who owns the folder.", failure);
        }
        if (failure instanceof FileAlreadyExistsException taken) {
            return new UserException(problem + taken.getFile() + " is in the way.", "Move it away.", failure);
        }
        String reason = failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
        return new UserException(
                problem + Objects.requireNonNullElse(reason, failure.toString()) + ".",
                "Check the path, its permissions and the free space.",
                failure);
    }
}
