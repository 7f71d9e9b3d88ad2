package io.millrace.installer.config;

import io.millrace.installer.file.FileFailures;
import io.millrace.installer.yaml.Section;
import io.millrace.installer.yaml.Setting;
import io.millrace.proto.jdbc.Login;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the url, user and password of a source or warehouse. */
final class Logins {
    private Logins() {}

    static Login read(Section section, Setting url, Side side, Path folder) {
        DatabaseUrl database = url.as(text -> {
            DatabaseUrl parsed = DatabaseUrl.parse(text, side);
            return parsed instanceof DatabaseUrl.InFile file ? file.within(folder) : parsed;
        });
        Optional<String> user = section.optional("user").map(Setting::text);
        Optional<Supplier<Optional<String>>> password = password(section, folder);
        if (database instanceof DatabaseUrl.Server server) {
            return new Login(
                    server.jdbc(), user.or(server::user).orElse(null), password.orElse(server::password), place(side));
        }
        if (user.isPresent() || password.isPresent()) {
            throw url.invalid("a database in a file has no user or password", "Remove them.");
        }
        return of(database, side);
    }

    static Login of(DatabaseUrl file, Side side) {
        return new Login(file.jdbc(), null, Optional::empty, place(side));
    }

    private static String place(Side side) {
        return side.word() + " in " + (side == Side.SOURCE ? Folder.AGENT_FILE : Folder.COLLECTOR_FILE);
    }

    private static Optional<Supplier<Optional<String>>> password(Section section, Path folder) {
        Optional<Setting> file = section.optional("password_file");
        if (file.isEmpty()) {
            return section.optional("password").map(Setting::anyText).map(text -> () -> Optional.of(text));
        }
        if (section.optional("password").isPresent()) {
            throw file.get().invalid("password is set too", "Keep one of the two.");
        }
        Path path = file.get().as(folder::resolve);
        Supplier<Optional<String>> password = () -> Optional.of(read(path, file.get()));
        read(path, file.get());
        return Optional.of(password);
    }

    private static String read(Path path, Setting setting) {
        try {
            return Files.readString(path).replaceFirst("^\uFEFF", "").replaceFirst("[\r\n]+\\z", "");
        } catch (IOException e) {
            throw FileFailures.cannot("read the password_file of " + setting.origin() + ",", path, e);
        }
    }
}
