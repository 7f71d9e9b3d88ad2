package io.millrace.installer.yaml;

import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** One value in a config file, with its name and line. Text stays as it was typed: {@code 0123} is not a number. */
public final class Setting {
    private static final String QUOTE_COMMAS =
            "Inside { } or [ ], put quotes around a value that holds a comma: \"round(x, 2)\".";

    private final String file;
    private final Variables variables;
    private final String path;
    private final String name;
    private final int line;
    private final Node node;

    Setting(String file, Variables variables, String path, String name, int line, Node node) {
        this.file = file;
        this.variables = variables;
        this.path = path;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    public String name() {
        return name;
    }

    /** Such as "agent.yaml line 7". */
    public String origin() {
        return file + " line " + line;
    }

    public boolean isSection() {
        return node instanceof MappingNode;
    }

    /** Its text, which may be empty. */
    public String anyText() {
        if (!(node instanceof ScalarNode scalar)) {
            throw invalid(
                    "it is a " + (isSection() ? "mapping" : "list") + ", where one value belongs",
                    "Write one value, in quotes if it begins with { or [.");
        }
        if (isBlank(scalar) || !scalar.getTag().getValue().startsWith(Tag.PREFIX)) {
            throw invalid("it has no value", "Give it one, in quotes if it begins with #, & or !.");
        }
        return variables.expand(scalar.getValue(), this);
    }

    public String text() {
        String text = anyText().strip();
        if (text.isEmpty()) {
            throw invalid("it is empty", "Give it a value, or leave it out.");
        }
        return text;
    }

    /** Its text as {@code parser} reads it. An IllegalArgumentException from the parser gives the fix. */
    public <T> T as(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new UserException("Invalid " + place() + ".", String.valueOf(e.getMessage()));
        }
    }

    public boolean flag() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw invalid("it is neither true nor false", "Write true or false.");
        };
    }

    /** Its text, which must be one of the available words. */
    public String choice(Words words) {
        String word = text().toLowerCase(Locale.ROOT);
        String choices = String.join(" or ", words.available());
        if (words.planned().contains(word)) {
            throw unavailable(name + ": " + word, "Use " + choices + ".");
        }
        if (!words.available().contains(word)) {
            throw invalid(
                    word + " is not one of its choices", Nearest.hint(word, words.all()) + "Use " + choices + ".");
        }
        return word;
    }

    /** The items of a list. Any other value is a list of one. */
    public List<Setting> items() {
        if (!(node instanceof SequenceNode list)) {
            return List.of(this);
        }
        if (list.getValue().isEmpty()) {
            throw invalid("the list is empty", "Add to it, or leave it out.");
        }
        if (list.getFlowStyle() == FlowStyle.FLOW && list.getValue().stream().anyMatch(Setting::leavesBracketOpen)) {
            throw invalid("a comma cuts an expression in two", QUOTE_COMMAS);
        }
        return list.getValue().stream()
                .map(item -> new Setting(file, variables, path, name, lineOf(item), item))
                .toList();
    }

    /** The settings under this one. With no value, there are none. */
    public Section section() {
        Map<String, Setting> settings = new LinkedHashMap<>();
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                Setting setting = child(entry, mapping.getFlowStyle());
                Setting earlier = settings.putIfAbsent(setting.name, setting);
                if (earlier != null) {
                    throw setting.invalid("it is already set on line " + earlier.line, "Keep one of the two.");
                }
            }
        } else if (!node.getTag().equals(Tag.NULL)) {
            throw invalid(
                    "it is " + (node instanceof SequenceNode ? "a list" : "one value") + ", where a mapping belongs",
                    "Write `name: value` lines" + (path.isEmpty() ? "." : " under it, indented, or {name: value}."));
        }
        return new Section(this, settings);
    }

    public UserException invalid(String cause, String fix) {
        return new UserException("Invalid " + place() + ": " + cause + ".", fix);
    }

    /** For what the config format has room for, but Millrace cannot do. */
    public UserException unavailable(String what, String fix) {
        return new UserException(
                "Cannot use " + what + " in " + origin() + ": it is not available in this release.", fix);
    }

    private String place() {
        return path.isEmpty() ? file : path + " in " + origin();
    }

    private Setting child(NodeTuple entry, FlowStyle style) {
        Node key = entry.getKeyNode();
        Setting here = new Setting(file, variables, path.isEmpty() ? "entry" : path, name, lineOf(key), key);
        if (!(key instanceof ScalarNode written) || written.getValue().isBlank()) {
            throw here.invalid(
                    "an entry has no plain name", "Write `name: value`, and quote a name that holds brackets.");
        }
        // The name is not shown, because it may be the second half of a password.
        if (style == FlowStyle.FLOW && (hasNoColon(entry) || leavesBracketOpen(entry.getValueNode()))) {
            throw here.invalid("an entry lacks its `: `, or a comma cuts a value in two", QUOTE_COMMAS);
        }
        String child = Variables.unmask(written.getValue());
        return new Setting(
                file, variables, path.isEmpty() ? child : path + "." + child, child, here.line, entry.getValueNode());
    }

    private static boolean hasNoColon(NodeTuple entry) {
        return entry.getValueNode() instanceof ScalarNode value
                && isBlank(value)
                && value.getStartMark()
                        .map(mark -> mark.getPointer() == 0 || mark.getBuffer()[mark.getPointer() - 1] != ':')
                        .orElse(true);
    }

    private static boolean leavesBracketOpen(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && StringUtils.countMatches(scalar.getValue(), '(') > StringUtils.countMatches(scalar.getValue(), ')');
    }

    private static boolean isBlank(ScalarNode scalar) {
        return scalar.isPlain() && scalar.getValue().isEmpty();
    }

    private static int lineOf(Node node) {
        return node.getStartMark().map(mark -> mark.getLine() + 1).orElse(1);
    }
}
