package io.millrace.agent.source.sqlite;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Adds and removes an agent's objects. */
final class Installer {

    private static final Template SEAL = new Template("seal.sql");

    private final DatabaseFile file;
    private final ObjectNames names;
    private final LogTables logTables;
    private final UnfitKeys unfitKeys;

    Installer(DatabaseFile file, ObjectNames names, LogTables logTables, UnfitKeys unfitKeys) {
        this.logTables = logTables;
        this.file = file;
        this.names = names;
        this.unfitKeys = unfitKeys;
    }

    static String script(List<String> statements) {
        return Stream.of(List.of("BEGIN IMMEDIATE"), statements, List.of("COMMIT"))
                .flatMap(List::stream)
                .collect(joining(";\n\n", "", ";\n"));
    }

    List<String> planInstall(List<TableName> tables) {
        Set<TableName> bags = bags(tables);
        return file.read(connection -> planInstall(new Captures(connection, names), tables, bags));
    }

    void install(List<TableName> tables) {
        Set<TableName> bags = bags(tables);
        if (file.read(connection -> planInstall(new Captures(connection, names), tables, bags))
                .isEmpty()) {
            return;
        }
        file.write(connection -> {
            Captures captures = new Captures(connection, names);
            List<SqliteTable> writable = lacking(captures, tables)
                    .map(capture -> capture.layout().table())
                    .filter(table -> TableChecks.isWritable(connection, table))
                    .toList();
            List<String> plan = run(connection, planInstall(captures, tables, bags));
            writable.forEach(table -> TableChecks.requireStillWritable(connection, table));
            return plan;
        });
    }

    List<String> planUninstall(List<TableName> tables) {
        return file.read(connection -> planUninstall(new Captures(connection, names), tables));
    }

    void uninstall(List<TableName> tables) {
        if (!planUninstall(tables).isEmpty()) {
            file.write(connection -> run(connection, planUninstall(new Captures(connection, names), tables)));
        }
    }

    /** Which of the tables that lack capture must be bags. It reads their keys, so it must not hold the write lock. */
    private Set<TableName> bags(List<TableName> tables) {
        List<Layout> layouts = file.read(connection -> {
            List<Layout> lacking = lacking(new Captures(connection, names), tables)
                    .map(Capture::layout)
                    .toList();
            lacking.forEach(layout -> TableChecks.requireCapturable(connection, layout));
            return lacking;
        });
        return layouts.stream()
                .filter(layout -> layout.bag() || UnfitKeys.anyIn(file, layout))
                .map(layout -> Schema.tableName(layout.table().name()))
                .collect(toSet());
    }

    private Stream<Capture> lacking(Captures captures, List<TableName> tables) {
        return tables.stream()
                .distinct()
                .map(table -> captures.of(table).orElseThrow(() -> missing(table)))
                .map(unfitKeys::applyTo)
                .filter(capture -> !capture.recording());
    }

    private List<String> planInstall(Captures captures, List<TableName> tables, Set<TableName> bags) {
        List<String> statements = new ArrayList<>();
        for (Capture capture : lacking(captures, tables).toList()) {
            TableName name = Schema.tableName(capture.layout().table().name());
            statements.addAll(drop(captures, captures.numbersOn(name)));
            Layout layout =
                    new Layout(capture.layout().table(), capture.layout().bag() || bags.contains(name));
            statements.addAll(create(layout, capture.lineage()));
        }
        if (!statements.isEmpty() || !captures.hasLog() || !logTables.isBounded(captures.schema())) {
            statements.addAll(0, drop(captures, captures.orphans()));
            statements.addAll(0, logTables.create());
        }
        return statements;
    }

    private List<String> create(Layout layout, long lineage) {
        // Never a number that entries still in the log may have.
        long number = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
        List<String> statements = new ArrayList<>(new Triggers(names, layout, number).statements());
        statements.addAll(SEAL.render(Map.of(
                "seal", names.seal(number),
                "captures", names.captures(),
                "number", Long.toString(number),
                "lineage", Long.toString(lineage == 0 ? number : lineage),
                "width", Integer.toString(layout.table().columns().size()),
                "bag", layout.bag() ? "1" : "0")));
        return statements;
    }

    private List<String> planUninstall(Captures captures, List<TableName> tables) {
        if (!tables.isEmpty()) {
            List<Long> numbers = new ArrayList<>(captures.orphans());
            tables.forEach(table -> numbers.addAll(captures.numbersOn(table)));
            return drop(captures, numbers);
        }
        List<String> statements = drop(captures, captures.numbers());
        Stream.of(names.log(), names.captures(), names.sizes())
                .filter(table -> captures.schema().entry("table", table).isPresent())
                .forEach(table -> statements.add("DROP TABLE IF EXISTS " + table));
        return statements;
    }

    private List<String> drop(Captures captures, List<Long> numbers) {
        List<String> statements = new ArrayList<>();
        for (long number : numbers) {
            for (Schema.Entry entry : captures.objects(number)) {
                statements.add("DROP " + entry.type().toUpperCase(Locale.ROOT) + " IF EXISTS " + entry.name());
            }
            if (captures.hasLog()) {
                statements.add("DELETE FROM " + names.captures() + " WHERE number = " + number);
            }
        }
        return statements;
    }

    private static List<String> run(Connection connection, List<String> statements) {
        statements.forEach(statement -> Sql.update(connection, statement));
        return statements;
    }

    private UserException missing(TableName table) {
        return new UserException(
                "Cannot capture " + table + ": " + file.path() + " has no ordinary table of that name.",
                "Check the name under tables in agent.yaml. Views and virtual tables cannot have these triggers.");
    }
}
