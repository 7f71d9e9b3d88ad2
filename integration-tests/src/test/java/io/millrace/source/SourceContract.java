package io.millrace.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.Micros;
import io.millrace.proto.UserException;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@link Source} and {@link Step} promise. A new database extends this, and declares what it cannot do. */
public abstract class SourceContract extends SourceFixture {
    /** What a database may lack. Tests that need it are skipped. */
    public enum Ability {
        /** Two transactions can have written at once. */
        CONCURRENT_WRITERS,
        /** Triggers can tell which changes belong to one transaction. */
        TRANSACTION_IDS,
        /** The database, not only the agent, knows which step committed last. */
        STORED_MARK
    }

    private static final String ITEM = "CREATE TABLE item (id integer PRIMARY KEY, name varchar(200));";
    private static final String NOTE = "CREATE TABLE note (id integer, name varchar(200));";

    protected Set<Ability> lacks() {
        return Set.of();
    }

    /** Every type of the database, with its extreme values. */
    protected abstract List<TypeCase> typeCases();

    /** Describes every object in the database: tables, triggers, functions, schemas. */
    protected abstract List<String> objects();

    /** Something that changes whenever anyone commits a write to the database. */
    protected abstract Object writeStamp();

    /** Drops or disables the table's triggers, runs {@code writes}, and puts the triggers back as they were. */
    protected abstract void withoutTriggers(String table, String writes);

    /** Runs a script as a DBA would. */
    protected void runScript(String script) {
        database.execute(script);
    }

    @Test
    void listsTablesButNotViewsOrItsOwn() {
        database.execute(ITEM + NOTE + "CREATE VIEW names AS SELECT name FROM item");
        capture("item", "note");

        assertThat(source.tables()).extracting(TableName::toString).containsExactlyInAnyOrder("item", "note");
    }

    @Test
    void describesColumnsAndKeys() {
        database.execute(NOTE + "CREATE TABLE line (amount bigint, a varchar(9), b bigint, PRIMARY KEY (b, a))");
        Replica replica = capture("line", "note");

        assertThat(replica.shape("line").columns()).extracting(Column::name).containsExactly("amount", "a", "b");
        assertThat(replica.shape("line").columns()).extracting(Column::id).doesNotHaveDuplicates();
        assertThat(replica.shape("line").key()).containsExactlyInAnyOrder(1, 2);
        assertThat(replica.shape("note").isBag()).isTrue();
    }

    @Test
    void installsOnlyWhatIsLacking() {
        database.execute(ITEM + NOTE);
        capture("item");
        assertThat(source.installed()).isEqualTo(named("item"));
        assertThat(describe("note").recording()).isFalse();
        Fingerprint before = describe("item").fingerprint();

        source.install(named("item", "note"));
        Object installed = writeStamp();
        source.install(named("item", "note"));

        assertThat(writeStamp()).isEqualTo(installed);
        assertThat(describe("note").recording()).isTrue();
        assertThat(describe("item").fingerprint()).isEqualTo(before);
    }

    @Test
    void uninstallsOneTableOrEveryTrace() {
        database.execute(ITEM + NOTE);
        List<String> before = objects();
        capture("item", "note");

        source.uninstall(named("note"));
        database.execute("INSERT INTO note VALUES (1, 'a')");
        assertThat(source.installed()).isEqualTo(named("item"));
        assertThat(source.hasChanges()).isFalse();

        reopen().uninstall(List.of());
        assertThat(source.installed()).isEmpty();
        assertThat(objects()).isEqualTo(before);
    }

    @Test
    void scriptsDoWhatInstallAndUninstallDo() {
        database.execute(ITEM + NOTE);
        List<String> before = objects();
        String script = source.installScript(named("item", "note"));
        assertThat(objects()).isEqualTo(before);

        runScript(script);
        Object installed = writeStamp();
        source.install(named("item", "note"));
        assertThat(writeStamp()).isEqualTo(installed);

        Replica replica = capture("item", "note");
        database.execute("INSERT INTO item VALUES (1, 'a'); INSERT INTO note VALUES (2, 'b')");
        assertThat(replica.sync()).extracting(Change::row).containsExactlyInAnyOrder("1|a", "2|b");

        runScript(reopen().uninstallScript(List.of()));
        assertThat(objects()).isEqualTo(before);
    }

    @Test
    void agentsOfDifferentNamesDoNotMeet() {
        database.execute(ITEM);
        Replica replica = capture("item");
        Source other = anotherSource(AGENT + "_eu");
        Replica others = new Replica(other, named("item"));
        others.sync();

        database.execute("INSERT INTO item VALUES (1, 'a')");
        assertMirrors(others, "item");
        other.purge(true);
        other.uninstall(List.of());
        database.execute("INSERT INTO item VALUES (2, 'b')");

        assertMirrors(replica, "item");
        assertThat(replica.reloads()).isEmpty();
    }

    @Test
    void refusesASecondAgentOfOneName() {
        database.execute(ITEM);
        byte[] mark = capture("item").mark();
        Source second = anotherSource(AGENT);

        assertThatThrownBy(() -> second.resume(mark)).isInstanceOf(UserException.class);
    }

    @Test
    void followsInsertsUpdatesDeletesAndMovedKeys() {
        database.execute(ITEM + NOTE);
        Replica replica = capture("item", "note");

        for (String statement : List.of(
                "INSERT INTO %s VALUES (1, 'a'), (2, 'b'), (3, NULL), (4, 'b')",
                "UPDATE %s SET name = 'c' WHERE id = 1",
                "UPDATE %s SET id = 9 WHERE id = 1",
                "UPDATE %1$s SET id = -id; UPDATE %1$s SET id = 11 + id",
                "UPDATE %s SET name = name",
                "DELETE FROM %s WHERE name = 'b'",
                "DELETE FROM %s")) {
            database.execute(statement.formatted("item") + ";" + statement.formatted("note"));
            assertMirrors(replica, "item", "note");
        }
        assertThat(replica.reloads()).isEmpty();
    }

    @Test
    void countsEqualRowsOfABag() {
        database.execute(NOTE + "INSERT INTO note VALUES (1, 'a'), (1, 'a'), (NULL, NULL)");
        Replica replica = capture("note");

        database.execute("INSERT INTO note VALUES (1, 'a'), (NULL, NULL); UPDATE note SET id = 2 WHERE id = 1");
        replica.sync();

        assertThat(replica.rows("note")).containsExactlyInAnyOrder("2|a", "2|a", "2|a", "NULL|NULL", "NULL|NULL");
    }

    @Test
    void ordersTheVersionsOfAKeyAndTimesThem() {
        database.execute(ITEM);
        Replica replica = capture("item");
        database.execute("INSERT INTO item VALUES (1, 'a')");
        database.execute("UPDATE item SET name = 'b'");
        database.execute("UPDATE item SET name = 'c'");

        List<Change> versions = replica.sync().stream()
                .filter(Change::adds)
                .sorted(Comparator.comparingLong(Change::ordinal))
                .toList();

        assertThat(versions).extracting(Change::row).containsExactly("1|a", "1|b", "1|c");
        assertThat(versions).extracting(Change::transaction).doesNotHaveDuplicates();
        assertThat(versions).extracting(Change::time).doesNotHaveDuplicates().isSorted();
        // Near enough to show a wrong unit, epoch or zone.
        long quarterHour = 900_000_000;
        assertThat(versions.get(0).time()).isBetween(Micros.now() - quarterHour, Micros.now() + quarterHour);
    }

    @Test
    void namesOneTransactionForChangesMadeTogether() {
        assumeFalse(lacks().contains(Ability.TRANSACTION_IDS));
        database.execute(ITEM + NOTE);
        Replica replica = capture("item", "note");
        Connection writer = transaction();
        TestDatabase.execute(writer, "INSERT INTO item VALUES (1, 'a'); INSERT INTO note VALUES (1, 'a')");
        Sql.run(writer::commit);

        List<Change> changes = replica.sync();

        assertThat(changes)
                .hasSize(2)
                .extracting(Change::transaction)
                .containsOnly(changes.get(0).transaction());
    }

    @Test
    void seesATransactionOnlyOnceItCommits() {
        database.execute(ITEM);
        Replica replica = capture("item");
        Connection writer = transaction();
        TestDatabase.execute(writer, "INSERT INTO item VALUES (1, 'rolled back')");
        Sql.run(writer::rollback);
        TestDatabase.execute(writer, "INSERT INTO item VALUES (2, 'kept')");
        assertThat(replica.sync()).isEmpty();

        Sql.run(writer::commit);

        assertThat(source.hasChanges()).isTrue();
        assertThat(replica.sync()).extracting(Change::row).containsExactly("2|kept");
    }

    @Test
    void leavesNoGapWhenAnEarlierWriterCommitsLater() {
        assumeFalse(lacks().contains(Ability.CONCURRENT_WRITERS));
        database.execute(ITEM);
        Replica replica = capture("item");
        Connection late = transaction();
        TestDatabase.execute(late, "INSERT INTO item VALUES (1, 'late')");
        database.execute("INSERT INTO item VALUES (2, 'prompt')");
        assertThat(replica.sync()).extracting(Change::row).containsExactly("2|prompt");
        source.purge(true);
        replica.moveTo(reopen());

        Sql.run(late::commit);

        assertThat(source.hasChanges()).isTrue();
        assertThat(replica.sync()).extracting(Change::row).containsExactly("1|late");
    }

    @Test
    void drainsOneLargeTransactionInBoundedSteps() {
        database.execute(ITEM);
        Replica replica = capture("item");
        database.execute(insert("item", 5000));

        int steps = 1;
        for (; !replica.step(64 << 10, Replica.UNBOUNDED); steps++) {
            source.purge(steps % 2 == 0);
            if (steps == 2) {
                replica.moveTo(reopen());
            }
        }

        assertThat(steps).isBetween(3, 100);
        assertThat(replica.lastCut()).extracting(Change::row).hasSize(5000).doesNotHaveDuplicates();
    }

    @Test
    void consumesAndDropsChangesOfTablesThatAreNotWanted() {
        database.execute(ITEM + NOTE);
        source.install(named("note"));
        Replica replica = capture("item");
        database.execute("INSERT INTO note VALUES (1, 'a')");

        assertThat(replica.sync()).isEmpty();
        assertThat(source.hasChanges()).isFalse();
    }

    @Test
    void aStepThatIsNotCommittedConsumesNothing() {
        database.execute(ITEM);
        Replica replica = capture("item");
        database.execute("INSERT INTO item VALUES (1, 'a')");
        Object before = writeStamp();

        abandonStep("item");

        assertThat(writeStamp()).isEqualTo(before);
        replica.moveTo(reopen());
        assertThat(replica.sync()).extracting(Change::row).containsExactly("1|a");
    }

    @Test
    void doesNotResumeFromAStepThatNeverCommitted() {
        assumeFalse(lacks().contains(Ability.STORED_MARK));
        database.execute(ITEM);
        capture("item");
        database.execute("INSERT INTO item VALUES (1, 'a')");

        byte[] abandoned = abandonStep("item");

        assertThat(reopen().resume(abandoned)).isFalse();
    }

    @Test
    void resumesAfterItsLastCommittedStep() {
        database.execute(ITEM);
        Replica replica = capture("item");
        database.execute("INSERT INTO item VALUES (1, 'a')");
        replica.sync();
        database.execute("INSERT INTO item VALUES (2, 'b')");

        replica.moveTo(reopen());

        assertThat(replica.sync()).extracting(Change::row).containsExactly("2|b");
        assertThat(replica.reloads()).isEmpty();
    }

    @Test
    void forgetsItsMarkOnRestartOrReinstall() {
        database.execute(ITEM);
        byte[] first = capture("item").mark();

        byte[] second = source.restart();
        assertThat(reopen().resume(first)).isFalse();
        assertThat(source.resume(second)).isTrue();

        reopen().uninstall(List.of());
        assertThat(source.resume(second)).isFalse();
        source.install(named("item"));
        assertThat(source.resume(second)).isFalse();
    }

    @Test
    void doesNotWriteToAnIdleSource() {
        database.execute(ITEM);
        Replica replica = capture("item");
        database.execute("INSERT INTO item VALUES (1, 'a')");
        replica.sync();
        source.purge(true);
        Object before = writeStamp();

        for (int i = 0; i < 3; i++) {
            assertThat(source.hasChanges()).isFalse();
            try (Step step = source.open(named("item"), Set.of())) {
                assertThat(step.readChanges(Map.of(), Replica.UNBOUNDED, new NoChanges()))
                        .isTrue();
                assertThat(step.consumed()).isFalse();
            }
            source.purge(false);
        }

        assertThat(writeStamp()).isEqualTo(before);
    }

    @Test
    void readsRangesInTheSnapshotOfTheChanges() {
        database.execute(ITEM + "INSERT INTO item VALUES (1, 'a')");
        Replica replica = capture("item");
        TableName item = named("item").get(0);
        List<String> rows = new ArrayList<>();

        try (Step step = source.open(List.of(item), Set.of(item))) {
            database.execute("INSERT INTO item VALUES (2, 'b')");
            step.readChanges(Map.of(item, new Step.Wanted(1, null)), Replica.UNBOUNDED, new NoChanges());
            for (ByteString cursor = Step.START; cursor != null; ) {
                cursor = step.readRange(
                        item,
                        cursor,
                        Replica.UNBOUNDED,
                        (row, offset, length) -> rows.add(
                                Replica.text(replica.shape("item"), ByteString.copyFrom(row, offset, length))));
            }
        }

        assertThat(rows).containsExactly("1|a");
    }

    @ParameterizedTest(name = "{0}, seed {1}")
    @CsvSource({"item, 1", "item, 2", "pair, 3", "note, 4", "note, 5"})
    void rangesBesideRandomWritesAddUpToTheTable(String table, long seed) {
        database.execute(ITEM + NOTE + "CREATE TABLE pair (id integer, name varchar(200), PRIMARY KEY (name, id));"
                + insert(table, 1500));
        Replica replica = new Replica(source, named(table));
        Connection writer = closedAfterwards(database.connect());
        Random random = new Random(seed);

        int steps = 0;
        do {
            replica.step(random.nextBoolean() ? 512 : Replica.UNBOUNDED, 8 << 10);
            for (int i = 0; i < 6; i++) {
                TestDatabase.execute(writer, randomWrite(table, random));
            }
            if (++steps % 7 == 0) {
                source.purge(true);
                replica.moveTo(reopen());
            }
        } while (!replica.isLoaded() && steps < 1000);

        assertThat(steps).isBetween(3, 999);
        assertMirrors(replica, table);
        assertThat(replica.reloads()).isEmpty();
    }

    @TestFactory
    Stream<DynamicTest> everyValueHasTheSameCellByRangeAndByTrigger() {
        List<TypeCase> cases = typeCases();
        return IntStream.range(0, cases.size())
                .mapToObj(i -> DynamicTest.dynamicTest(
                        cases.get(i).toString(), () -> assertArrives("type_" + i, cases.get(i))));
    }

    @Test
    void keepsAFingerprintThroughWritesAndRestarts() {
        database.execute(ITEM + NOTE);
        Replica replica = capture("item", "note");

        database.execute(insert("item", 100) + insert("note", 100) + "CREATE TABLE other (id integer);"
                + "CREATE INDEX by_name ON item (name); ANALYZE");
        replica.moveTo(reopen());

        assertMirrors(replica, "item", "note");
        assertThat(replica.reloads()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            value = {
                "ALTER TABLE item ADD COLUMN size integer DEFAULT 7",
                "ALTER TABLE item RENAME COLUMN name TO title",
                "DROP TABLE item; " + ITEM + "INSERT INTO item VALUES (5, 'new')",
                "ALTER TABLE item RENAME TO former; CREATE TABLE item (id integer, name varchar(200))"
            })
    void changesAFingerprintWithTheTable(String migration) {
        database.execute(ITEM + "INSERT INTO item VALUES (1, 'a')");
        Replica replica = capture("item");
        Fingerprint before = describe("item").fingerprint();

        database.execute(migration + "; INSERT INTO item (id) VALUES (2)");

        assertThat(describe("item").fingerprint()).isNotEqualTo(before);
        assertMirrors(replica, "item");
        database.execute("INSERT INTO item (id) VALUES (3)");
        assertMirrors(replica, "item");
    }

    @Test
    void noticesTriggersThatWereAwayForAWhile() {
        database.execute(ITEM);
        Replica replica = capture("item");

        withoutTriggers("item", "INSERT INTO item VALUES (1, 'unseen')");

        assertMirrors(replica, "item");
        assertThat(replica.reloads()).isNotEmpty();
    }

    @Test
    void keepsColumnIdsThroughARenameOrHasNoLineage() {
        database.execute(ITEM);
        Replica replica = capture("item");
        TableShape before = replica.shape("item");

        database.execute("ALTER TABLE item RENAME COLUMN name TO title; ALTER TABLE item ADD COLUMN name integer");
        replica.sync();

        TableShape after = replica.shape("item");
        assertThat(after.lineage()).isEqualTo(before.lineage());
        if (after.lineage() != 0) {
            assertThat(after.columns().get(1).id())
                    .isEqualTo(before.columns().get(1).id());
            assertThat(after.columns()).extracting(Column::id).doesNotHaveDuplicates();
        }
    }

    @Test
    void leavesOutATableThatWasDropped() {
        database.execute(ITEM + NOTE);
        List<TableName> tables = named("item", "note");
        Replica replica = capture("item", "note");

        database.execute("INSERT INTO note VALUES (1, 'a'); INSERT INTO item VALUES (1, 'a'); DROP TABLE note");

        assertMirrors(replica, "item");
        try (Step step = source.open(tables, Set.copyOf(tables))) {
            assertThat(step.tables()).containsOnlyKeys(tables.get(0));
        }
    }

    @Test
    void takesOddNamesAsNames() {
        List<String> tables = List.of("Order \"Lines\"; -- ?", "new", "it's ${table} $$ %s \\", "größe 表");
        for (String table : tables) {
            database.execute("CREATE TABLE " + Sql.quote(table)
                    + " (\"select\" varchar(9) PRIMARY KEY, \"a\"\"b ?\" integer UNIQUE, \"it's ${x}\" integer, \"old\" integer);"
                    + "INSERT INTO " + Sql.quote(table) + " VALUES ('a', 1, 1, 1), ('b', 2, 2, 2)");
        }
        Replica replica = capture(tables.toArray(String[]::new));

        for (String table : tables) {
            database.execute("UPDATE " + Sql.quote(table) + " SET \"select\" = 'c' WHERE \"old\" = 2");
        }

        assertMirrors(replica, tables.toArray(String[]::new));
        assertThat(replica.reloads()).isEmpty();
        assertThat(replica.shape("new").columns())
                .extracting(Column::name)
                .containsExactly("select", "a\"b ?", "it's ${x}", "old");
    }

    /** Loads the values by range, then sees each of them inserted and updated, in a keyed table and in a bag. */
    private void assertArrives(String table, TypeCase type) {
        List<String> literals = new ArrayList<>(type.values().keySet());
        List<String> cells = new ArrayList<>(type.values().values());
        literals.add("NULL");
        cells.add("NULL");
        String rows = IntStream.range(0, literals.size())
                .mapToObj(i -> "INSERT INTO @table VALUES (" + i + ", " + literals.get(i) + ");")
                .collect(joining());
        List<String> expected = IntStream.range(0, cells.size())
                .mapToObj(i -> i + "|" + cells.get(i))
                .toList();
        for (String key : List.of(" PRIMARY KEY", "")) {
            String name = table + (key.isEmpty() ? "_bag" : "");
            String inserts = rows.replace("@table", name);
            database.execute("CREATE TABLE " + name + " (id integer" + key + ", v " + type.declared() + ");" + inserts);
            Replica replica = capture(name);
            List<ByteString> byRange = replica.cells(name);
            assertThat(replica.shape(name).types().get(1).kind()).isEqualTo(type.kind());
            assertThat(replica.rows(name)).containsExactlyInAnyOrderElementsOf(expected);

            for (String writes : List.of("DELETE FROM " + name + ";" + inserts, "UPDATE " + name + " SET v = v")) {
                database.execute(writes);
                assertThat(replica.sync().stream().filter(Change::adds).map(Change::cells))
                        .containsExactlyInAnyOrderElementsOf(byRange);
            }
            assertThat(replica.cells(name)).containsExactlyInAnyOrderElementsOf(byRange);
        }
    }

    /** Reads every change, and closes the step without committing it. Returns the mark that it would have reached. */
    private byte[] abandonStep(String table) {
        try (Step step = source.open(named(table), Set.of())) {
            step.readChanges(Map.of(), Replica.UNBOUNDED, new NoChanges());
            assertThat(step.consumed()).isTrue();
            return step.mark();
        }
    }

    /** Rows with even ids, so that random writes find gaps. */
    private static String insert(String table, int rows) {
        return IntStream.range(0, rows)
                .mapToObj(i -> "(" + 2 * i + ", '" + (i % 7 + "").repeat(100) + "')")
                .collect(joining(", ", "INSERT INTO " + table + " VALUES ", ";"));
    }

    private static String randomWrite(String table, Random random) {
        int id = random.nextInt(3000);
        int other = random.nextInt(3000);
        String free = " NOT EXISTS (SELECT 1 FROM " + table + " WHERE id = " + other + ")";
        String near = " WHERE id BETWEEN " + id + " AND " + (id + 9);
        return switch (random.nextInt(4)) {
            case 0 -> "INSERT INTO " + table + " SELECT " + other + ", '" + id % 9 + "' WHERE" + free;
            case 1 -> "UPDATE " + table + " SET name = '" + other % 9 + "'" + near;
            case 2 -> "UPDATE " + table + " SET id = " + other + " WHERE id = " + id + " AND" + free;
            default -> "DELETE FROM " + table + near;
        };
    }
}
