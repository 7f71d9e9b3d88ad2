package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.warehouse.Session;
import io.millrace.collector.warehouse.StoredColumn;
import io.millrace.collector.warehouse.Table;
import io.millrace.proto.jdbc.DatabaseException;
import io.millrace.proto.row.RowBuffer;
import io.millrace.proto.row.RowSink;
import io.millrace.proto.shape.ColumnType;
import io.millrace.proto.shape.Kind;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Transactions, sinks and scratch tables. */
interface SessionContract {
    Bench bench();

    /** How many temporary tables the session has. */
    String countScratchTables();

    @Test
    default void interleavedSinksLoseNothing() {
        Session session = bench().session();
        List<StoredColumn> carried = List.of(
                new StoredColumn("id", Kind.INT32),
                new StoredColumn("note", ColumnType.textOf("tsvector")),
                new StoredColumn("span", Kind.INTERVAL));
        List<Table> tables = IntStream.range(0, 6)
                .mapToObj(i -> bench().create("t" + i, i % 2 == 0 ? Cells.NOTE : carried))
                .toList();
        List<RowSink> sinks = IntStream.range(0, 6)
                .mapToObj(i -> session.bulk(tables.get(i), i % 2 == 0 ? Cells.NOTE : carried))
                .toList();
        long[] sums = new long[6];
        Random random = new Random(3);
        for (int id = 0; id < 40_000; id++) {
            // At first two sinks compete, and then all of them.
            int i = random.nextInt(id < 10_000 ? 2 : 6);
            RowBuffer row = Cells.note(id, "x".repeat(1000));
            sinks.get(i).row(i % 2 == 0 ? row : row.nullCell());
            sums[i] += id;
            if (id == 100 || id == 39_000) {
                assertThat(bench().rows("SELECT sum(id) FROM %s", tables.get(i)))
                        .containsExactly(Long.toString(sums[i]));
            }
        }
        session.commit();
        for (int i = 0; i < 6; i++) {
            assertThat(bench().rows("SELECT sum(id) FROM %s", tables.get(i))).containsExactly(Long.toString(sums[i]));
        }
    }

    @Test
    default void aSinkTakesSomeColumnsInAnyOrderAndOutlastsAlteringItsTable() {
        Session session = bench().session();
        Table table = bench().create("t", Cells.NOTE);
        String name = bench().name(table);
        RowSink sink = session.bulk(table, List.of(Cells.NOTE.get(1), Cells.NOTE.get(0)));
        sink.row(new RowBuffer().textCell("a").intCell(1));
        session.update("ALTER TABLE " + name + " ADD COLUMN n INTEGER");
        sink.row(new RowBuffer().textCell("b").intCell(2));
        session.update("ALTER TABLE " + name + " ADD COLUMN span INTERVAL");
        sink.row(new RowBuffer().textCell("c").intCell(3));
        session.update("UPDATE " + name + " SET n = id WHERE id > 1");
        session.update("ALTER TABLE " + name + " RENAME COLUMN n TO m");
        session.commit();
        assertThat(session.columns(table)).containsExactly("id", "note", "m", "span");
        assertThat(bench().rows("SELECT * FROM %s ORDER BY id", table))
                .containsExactly("1|a|NULL|NULL", "2|b|2|NULL", "3|c|3|NULL");
    }

    @Test
    default void aTableCanBeChangedAlteredAndChangedAgainInOneTransaction() {
        Session session = bench().session();
        Table table = bench().notes("t", "(1, 'a'), (2, 'b'), (3, 'c')");
        String name = bench().name(table);
        session.commit();
        session.update("UPDATE " + name + " SET note = 'x' WHERE id = 1");
        session.update("DELETE FROM " + name + " WHERE id = 2");
        session.bulk(table, Cells.NOTE).row(Cells.note(4, "d"));
        session.update("ALTER TABLE " + name + " ADD COLUMN n INTEGER");
        session.update("UPDATE " + name + " SET n = id");
        session.update("ALTER TABLE " + name + " RENAME COLUMN note TO text");
        session.update(
                bench().dialect().changeType(table, "n", bench().dialect().type(ColumnType.of(Kind.INT64)), true));
        session.update("DELETE FROM " + name + " WHERE id = 3");
        session.commit();
        assertThat(bench().rows("SELECT * FROM %s ORDER BY id", table)).containsExactly("1|x|1", "4|d|4");
    }

    @Test
    default void rollbackUndoesRowsSentRowsHeldAndNewTables() {
        Session session = bench().session();
        Table table = bench().notes("t", "(0, 'kept')");
        session.commit();
        // The sink comes first, so that no statement has begun the transaction for it.
        RowSink sink = session.bulk(table, Cells.NOTE);
        IntStream.range(1, 20_000).forEach(id -> sink.row(Cells.note(id, "lost")));
        session.rollback();
        assertThatThrownBy(() -> sink.row(Cells.note(1, "late"))).isInstanceOf(IllegalStateException.class);
        Table other = bench().create("other", Cells.NOTE);
        session.bulk(other, Cells.NOTE).row(Cells.note(1, "lost"));
        session.rollback();
        session.commit();
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactly("0|kept");
        assertThat(session.columns(other)).isEmpty();
    }

    @Test
    default void aTransactionThatFailedCannotCommit() {
        Session session = bench().session();
        Table table = bench().notes("t", "(0, 'kept')");
        session.commit();
        session.update("DELETE FROM " + bench().name(table));
        assertThatThrownBy(() -> session.update("SELECT no_such_column"))
                .matches(failure -> !session.isDuplicateKey((DatabaseException) failure));
        assertThatThrownBy(session::commit).isInstanceOf(DatabaseException.class);
        session.rollback();
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactly("0|kept");
    }

    @Test
    default void aQueryThatFailsOnARowSaysWhyEvenAfterAScan() {
        Table table = bench().notes("t", "(1, 'no number')");
        bench().scan(table, Cells.NOTE);
        assertThatThrownBy(() -> bench().rows("SELECT CAST(note AS INTEGER) FROM %s", table))
                .isInstanceOf(DatabaseException.class)
                .hasMessageContaining("no number");
    }

    @Test
    default void aRowThatTheTableRefusesFailsTheTransactionAndNotTheSession() {
        Session session = bench().session();
        Table table = new Table(bench().schema(), "t");
        session.update("CREATE TABLE " + bench().name(table) + " (id INTEGER PRIMARY KEY, note TEXT)");
        session.commit();
        for (int rows : List.of(2, 50_000)) {
            assertThatThrownBy(() -> {
                        RowSink sink = session.bulk(table, Cells.NOTE);
                        IntStream.range(0, rows).forEach(id -> sink.row(Cells.note(id / 2, "twice")));
                        session.commit();
                    })
                    .matches(failure -> session.isDuplicateKey((DatabaseException) failure));
            session.rollback();
            assertThat(bench().rows("SELECT * FROM %s", table)).isEmpty();
        }
    }

    @Test
    default void aScanThatItsSinkAbandonsLeavesTheSessionUsable() {
        Session session = bench().session();
        Table table = bench().create("t", Cells.NOTE);
        assertThat(bench().scan(table, Cells.NOTE)).isEmpty();
        RowSink sink = session.bulk(table, Cells.NOTE);
        IntStream.range(0, 50_000).forEach(id -> sink.row(Cells.note(id, "x".repeat(100))));
        session.commit();
        assertThatThrownBy(() -> session.scan(table, Cells.NOTE, (bytes, offset, length) -> {
                    throw new IllegalStateException("enough");
                }))
                .hasMessage("enough");
        session.rollback();
        assertThat(bench().scan(table, Cells.NOTE)).hasSize(50_000);
    }

    @Test
    default void aSecondSessionCommitsBesideAnOpenLoadAndSeesNoneOfIt() {
        Table table = bench().notes("t", "(1, 'a'), (2, 'b')");
        Session load = bench().session();
        load.commit();
        load.update("UPDATE " + bench().name(table) + " SET note = 'load' WHERE id = 1");
        load.bulk(table, Cells.NOTE).row(Cells.note(3, "load"));
        load.analyze(table, 1_000_000);
        try (Session second = bench().warehouse().open()) {
            second.update("UPDATE " + bench().name(table) + " SET note = 'second' WHERE id = 2");
            second.commit();
            assertThat(bench().through(second).rows("SELECT * FROM %s ORDER BY id", table))
                    .containsExactly("1|a", "2|second");
            second.bulk(table, Cells.NOTE).row(Cells.note(4, "abandoned by closing"));
        }
        load.commit();
        assertThat(bench().rows("SELECT * FROM %s ORDER BY id", table)).containsExactly("1|load", "2|second", "3|load");
    }

    @Test
    default void aSessionMayMoveBetweenThreads() {
        Table table = bench().create("t", Cells.NOTE);
        RowSink sink = bench().session().bulk(table, Cells.NOTE);
        CompletableFuture.runAsync(() -> sink.row(Cells.note(1, "a"))).join();
        sink.row(Cells.note(2, "b"));
        assertThat(bench().rows("SELECT count(*) FROM %s", table)).containsExactly("2");
    }

    @Test
    default void scratchRowsArePrivateAndLastUntilAskedForAgainOrTheTransactionEnds() {
        Session session = bench().session();
        String select = "SELECT * FROM " + bench().name(bench().notes("t", "(1, 'not copied')"));
        session.commit();
        for (Runnable between :
                List.<Runnable>of(session::rollback, () -> {}, session::commit, session::rollback, session::commit)) {
            for (int rows : List.of(3, 5000)) {
                Table stage = session.scratch("stage", select);
                RowSink sink = session.bulk(stage, Cells.NOTE);
                IntStream.range(0, rows).forEach(id -> sink.row(Cells.note(id, "a")));
                session.analyze(stage, rows);
                assertThat(bench().rows("SELECT * FROM %s", session.scratch("Stage", select)))
                        .isEmpty();
                try (Session other = bench().warehouse().open()) {
                    assertThat(bench().through(other).rows("SELECT * FROM %s", other.scratch("stage", select)))
                            .isEmpty();
                }
                assertThat(bench().rows("SELECT count(*) FROM %s", stage)).containsExactly(Integer.toString(rows));
                sink.row(Cells.note(0, "still held"));
                between.run();
            }
        }
        assertThat(Integer.parseInt(bench().rows(countScratchTables()).get(0))).isLessThanOrEqualTo(2);
    }

    @Test
    default void scratchFollowsATableThatAnotherSessionAltered() {
        Session session = bench().session();
        Table table = bench().create("t", Cells.NOTE);
        String select = "SELECT * FROM " + bench().name(table);
        assertThat(session.columns(session.scratch("stage", select))).containsExactly("id", "note");
        session.commit();
        try (Session other = bench().warehouse().open()) {
            other.update(
                    bench().dialect().changeType(table, "id", bench().dialect().type(ColumnType.of(Kind.INT64)), true));
            other.commit();
        }
        Table stage = session.scratch("stage", select);
        session.bulk(stage, List.of(new StoredColumn("id", Kind.INT64))).row(new RowBuffer().longCell(1L << 40));
        assertThat(bench().rows("SELECT * FROM %s", stage)).containsExactly("1099511627776|NULL");
    }

    @Test
    default void columnsAreThoseOfTablesAndViewsAlone() {
        Session session = bench().session();
        Table view = new Table(bench().schema(), "v");
        assertThat(session.columns(view)).isEmpty();
        assertThat(session.columns(new Table("no such schema", "v"))).isEmpty();
        session.update("CREATE VIEW " + bench().name(view) + " AS SELECT 1 AS b, 2 AS a");
        assertThat(session.columns(view)).containsExactly("b", "a");
    }
}
