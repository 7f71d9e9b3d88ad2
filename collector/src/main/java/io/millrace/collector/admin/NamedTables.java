package io.millrace.collector.admin;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.collector.mirror.Mirror;
import io.millrace.proto.Nearest;
import io.millrace.proto.UserException;
import io.millrace.v1.CollectorStatus;
import io.millrace.v1.TableVerdict;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The tables that a command names, or all of them if it names none. */
final class NamedTables {
    private final List<Mirror> mirrors;

    /** Those that stopped before they had a mirror, with their problems. */
    private final List<TableVerdict> unmirrored;

    NamedTables(List<Mirror> mirrors, CollectorStatus.Builder status) {
        this.mirrors = mirrors;
        Set<String> mirrored =
                mirrors.stream().map(mirror -> mirror.table().toString()).collect(toSet());
        unmirrored = status.getSourcesList().stream()
                .flatMap(source -> source.getTablesList().stream())
                .filter(table -> !mirrored.contains(table.getName()))
                .map(table -> TableVerdict.newBuilder()
                        .setTable(table.getName())
                        .setProblem(table.getDetail())
                        .build())
                .toList();
        if (mirrors.isEmpty() && unmirrored.isEmpty()) {
            throw new UserException("Cannot find any table: the warehouse has none yet.", "Run millrace sync first.");
        }
    }

    /** Gives a verdict for each, having first found them all. */
    void judge(List<String> names, Function<Mirror, TableVerdict> judge, Consumer<TableVerdict> verdicts) {
        List<Mirror> chosen = names.isEmpty()
                ? mirrors.stream()
                        .filter(mirror -> mirror.state() != Mirror.State.DEPARTED)
                        .toList()
                : names.stream()
                        .filter(name -> unmirrored.stream().noneMatch(table -> isCalled(table, name)))
                        .map(name -> named(mirrors, name))
                        .distinct()
                        .toList();
        unmirrored.stream()
                .filter(table -> names.isEmpty() || names.stream().anyMatch(name -> isCalled(table, name)))
                .forEach(verdicts);
        chosen.forEach(mirror -> verdicts.accept(judge.apply(mirror)));
    }

    private static boolean isCalled(TableVerdict table, String name) {
        String full = table.getTable();
        return full.equals(name) || full.substring(full.indexOf('.') + 1).equals(name);
    }

    private static Mirror named(List<Mirror> all, String name) {
        List<Function<Mirror, String>> spellings = List.of(
                mirror -> mirror.table().toString(),
                mirror -> mirror.table().schema() + "." + mirror.shape().name(),
                mirror -> mirror.shape().name().toString(),
                mirror -> mirror.table().name());
        for (String typed : List.of(name, name.toLowerCase(Locale.ROOT))) {
            for (Function<Mirror, String> spelling : spellings) {
                List<Mirror> found = all.stream()
                        .filter(mirror -> spelling.apply(mirror).equals(typed))
                        .toList();
                if (found.size() == 1) {
                    return found.get(0);
                }
                if (found.size() > 1) {
                    throw new UserException(
                            "Cannot tell which table " + name + " is.",
                            "Write one of "
                                    + found.stream().map(spellings.get(0)).collect(joining(", ")) + ".");
                }
            }
        }
        List<String> known =
                all.stream().map(spellings.get(name.contains(".") ? 0 : 3)).toList();
        throw new UserException(
                "Cannot find table " + name + " in the warehouse.",
                Nearest.hint(name, known) + "millrace status lists the tables.");
    }
}
