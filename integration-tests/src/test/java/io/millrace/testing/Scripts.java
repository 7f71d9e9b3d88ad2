package io.millrace.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Text that is kept beside a class. */
public final class Scripts {
    private Scripts() {}

    public static String read(Class<?> neighbour, String name) {
        try {
            return Resources.toString(Resources.getResource(neighbour, name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
