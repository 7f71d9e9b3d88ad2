package io.millrace.installer.yaml;

import io.millrace.installer.file.FileFailures;
import io.millrace.proto.UserException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Parses a config file. The parser's own messages quote the text, which may be a password, so none is passed on. */
public final class YamlFile {
    private static final LoadSettings SETTINGS = LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setMaxAliasesForCollections(10_000)
            .build();

    private YamlFile() {}

    public static Section read(Path file, Map<String, String> environment) {
        String name = String.valueOf(file.getFileName());
        Node root = parse(name, Variables.mask(text(file)))
                .orElseGet(() -> new MappingNode(Tag.MAP, List.of(), FlowStyle.BLOCK));
        return new Setting(name, new Variables(environment), "", "", 1, root).section();
    }

    private static String text(Path file) {
        try (Reader reader = new YamlUnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new UserException("Cannot read " + file + ": it is not UTF-8 text.", "Save it as UTF-8.");
        } catch (IOException e) {
            throw FileFailures.cannot("read", file, e);
        }
    }

    private static Optional<Node> parse(String name, String text) {
        try {
            return new Compose(SETTINGS).composeString(text);
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1);
            String start = e.getContextMark()
                    .map(mark -> mark.getLine() + 1)
                    .filter(first -> first != line)
                    .map(first -> ", in the part that begins on line " + first)
                    .orElse("");
            String written = text.lines().skip(line - 1L).findFirst().orElse("");
            throw new UserException(
                    "Invalid YAML in " + name + " line " + line + start + ".",
                    fix(e.getContext() + " " + e.getProblem(), written, text));
        } catch (ReaderException e) {
            throw new UserException(
                    "Invalid YAML in " + name + ": it holds a control character.", "Save it as plain UTF-8 text.");
        } catch (YamlEngineException e) {
            throw new UserException("Invalid YAML in " + name + ".", "Write it as plain `name: value` lines.");
        }
    }

    private static String fix(String problem, String line, String text) {
        if (problem.contains("TAB") || line.matches(" *\t.*")) {
            return "Indent with spaces, not tabs.";
        }
        if (text.matches("(?s)(.*(\\n *|:))?\u00A0.*")) {
            return "Replace the no-break spaces, which come with text copied from a web page, by plain ones.";
        }
        if (line.startsWith("```")) {
            return "Remove the ``` lines.";
        }
        if (problem.contains("alias")) {
            return "Put quotes around a name or value that begins with *.";
        }
        if (problem.contains("single document")) {
            return "Remove the --- line: the file holds one document.";
        }
        if (problem.contains("escape")) {
            return "Put single quotes around a value that holds a backslash.";
        }
        return "Check the indentation, brackets and quotes, and that a space follows each colon. Quote a value that holds `: ` or begins with a sign.";
    }
}
