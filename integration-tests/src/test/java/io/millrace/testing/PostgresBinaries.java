package io.millrace.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a folder of PostgreSQL's programs. */
final class PostgresBinaries {
    private PostgresBinaries() {}

    static Optional<Path> chosen() {
        return Optional.ofNullable(System.getenv("MILLRACE_POSTGRES_BIN"))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder).toAbsolutePath());
    }

    static Path find() {
        return installed()
                .orElseThrow(() -> new IllegalStateException(
                        "Cannot find Docker or PostgreSQL. Run bin/test, or set MILLRACE_POSTGRES_BIN."));
    }

    static Optional<Path> installed() {
        Stream<Path> installed = Stream.of(
                        Path.of("/usr/lib/postgresql"), Path.of(".servers"), Path.of("..", ".servers"))
                .flatMap(PostgresBinaries::newestFirst);
        Stream<Path> searched =
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)).map(Path::of);
        return Stream.concat(installed, searched)
                .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
                .findFirst()
                .map(PostgresBinaries::realFolder);
    }

    /** A folder of links may lack the client tools. */
    private static Path realFolder(Path folder) {
        try {
            return folder.resolve("initdb").toRealPath().getParent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<Path> newestFirst(Path parent) {
        return Stream.ofNullable(parent.toFile().listFiles())
                .flatMap(Stream::of)
                .sorted(Comparator.reverseOrder())
                .map(version -> version.toPath().resolve("bin"));
    }
}
