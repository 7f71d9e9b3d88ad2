package io.millrace.agent.source.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;

/** The statements of a {@code .sql} resource, where an empty line ends each. */
final class Template {
    private final List<String> statements;

    Template(String resource) {
        try {
            String text = Resources.toString(Resources.getResource(Template.class, resource), UTF_8);
            statements = Arrays.stream(
                            text.replace("\r", "").replaceAll("(?m)^--.*\n", "").split(";\n(\n|\\z)"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A line that holds only an empty value is left out. */
    List<String> render(Map<String, String> values) {
        StringSubstitutor substitutor = new StringSubstitutor(values)
                .setDisableSubstitutionInValues(true)
                .setEnableUndefinedVariableException(true);
        return statements.stream()
                .map(statement -> statement
                        .lines()
                        .map(substitutor::replace)
                        .filter(line -> !line.isBlank())
                        .collect(joining("\n")))
                .toList();
    }
}
