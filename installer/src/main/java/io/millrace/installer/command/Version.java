package io.millrace.installer.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import picocli.CommandLine.IVersionProvider;

/** The version that the build wrote. */
final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() throws IOException {
        return new String[] {
            Resources.toString(Resources.getResource(Version.class, "version.txt"), UTF_8)
                    .strip()
        };
    }
}
