package io.millrace.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.warehouse.Table;
import io.millrace.proto.UserException;
import io.millrace.v1.QueryPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A user's query reads, and does nothing else. */
interface QueryContract {
    Bench bench();

    /** Statements of the engine's own that would read the file, which holds one line, or write beside it. */
    List<String> reachingFiles(Path file);

    @Test
    default void aQueryGivesTheEnginesOwnTextInTheWarehousesZone() {
        String sql = """
                SELECT sum(n) AS "a?", 1.50 AS "a?", '?;' AS text, NULL AS nothing, '' AS blank,
                  TIMESTAMP '2021-03-14 02:30:00' AS skipped, TIMESTAMPTZ '2021-06-01 12:00:00+00' AS instant
                FROM (VALUES (CAST(1 AS BIGINT))) AS v (n); -- the end""";
        assertThat(bench().answer(sql)).containsExactly("1|1.50|?;|NULL||2021-03-14 02:30:00|2021-06-01 09:00:00-03");
        assertThat(bench().pages(sql).get(0).getColumnsList().subList(0, 3))
                .map(column -> column.getName() + " " + column.getNumeric())
                .containsExactly("a? true", "a? true", "text false");
    }

    @Test
    default void aQueryWithNoRowsStillNamesItsColumns() {
        assertThat(bench().pages("SELECT 1 AS a WHERE 1 = 0")).singleElement().satisfies(page -> {
            assertThat(page.getColumnsList()).map(QueryPage.Column::getName).containsExactly("a");
            assertThat(page.getRowsList()).isEmpty();
        });
    }

    @Test
    default void aLongResultComesInOrderInSmallPages() {
        String sql = "SELECT n FROM generate_series(1, 300000) AS g (n) ORDER BY n DESC";
        assertThat(bench().answer(sql))
                .isEqualTo(IntStream.range(0, 300_000)
                        .mapToObj(i -> Integer.toString(300_000 - i))
                        .toList());
        List<QueryPage> pages = bench().pages("SELECT repeat('x', 100000) FROM generate_series(1, 50)");
        assertThat(pages).allMatch(page -> page.getSerializedSize() < 1 << 20);
        assertThat(pages.subList(1, pages.size())).isNotEmpty().allMatch(page -> page.getColumnsCount() == 0);
    }

    @Test
    default void anEndlessResultStreamsUntilItsReaderLeaves() {
        String sql = "SELECT * FROM generate_series(1, 100000) a, generate_series(1, 100000) b";
        assertThatThrownBy(() -> bench().warehouse().query(sql, page -> {
                    throw new IllegalStateException("enough");
                }))
                .hasMessage("enough");
    }

    @Test
    default void aFailureLateInTheResultIsNotTakenForItsEnd() {
        String sql =
                "SELECT CAST(CASE WHEN n < 400000 THEN '1' ELSE 'x' || n END AS INTEGER) FROM generate_series(1, 400000) AS g (n)";
        assertThatThrownBy(() -> bench().warehouse().query(sql, page -> {}))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("x400000");
    }

    @Test
    default void aQueryMayBeExplainedAndSeesOnlyWhatIsCommitted() {
        String table = bench().name(bench().notes("t", "(1, 'a')"));
        bench().session().commit();
        bench().session().update("DELETE FROM " + table);
        assertThat(bench().answer("WITH w AS (SELECT * FROM " + table + ") SELECT * FROM w"))
                .containsExactly("1|a");
        assertThat(bench().answer("explain SELECT * FROM " + table)).isNotEmpty();
        assertThat(bench().answer("SELECT table_name FROM information_schema.tables WHERE table_schema = '"
                        + bench().schema() + "'"))
                .containsExactly("t");
    }

    @Test
    default void aQueryCannotWrite() {
        Table table = bench().notes("t", "(1, 'a')");
        String counter = bench().schema() + ".counter";
        bench().session().update("CREATE SEQUENCE " + counter);
        bench().session().commit();
        Stream.of(
                        "DELETE FROM %s",
                        "DELETE FROM %s RETURNING id",
                        "DROP TABLE %s",
                        "SELECT 1; DELETE FROM %s",
                        "SELECT 1; SELECT 2",
                        "COMMIT; DELETE FROM %s; COMMIT",
                        "WITH d AS (DELETE FROM %s RETURNING id) SELECT * FROM d",
                        "EXPLAIN ANALYZE DELETE FROM %s",
                        "CREATE TEMPORARY TABLE x AS SELECT 1",
                        "SET TimeZone = 'UTC'",
                        "COMMIT",
                        "CHECKPOINT",
                        "SELECT nextval('" + counter + "')",
                        "",
                        "-- nothing",
                        "SELEC 1",
                        "SELECT no_such_column")
                .forEach(sql -> assertRefused(sql.formatted(bench().name(table))));
        assertThat(bench().rows("SELECT * FROM %s", table)).containsExactly("1|a");
    }

    @Test
    default void aQueryCannotReachFiles(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("private.csv"), "private\n");
        reachingFiles(file).forEach(this::assertRefused);
        assertThat(folder.toFile().list()).containsExactly("private.csv");
    }

    default void assertRefused(String sql) {
        assertThatThrownBy(() -> bench().pages(sql), "%s", sql)
                .as(sql)
                .isInstanceOf(UserException.class)
                .hasMessageStartingWith("Cannot run the query");
    }
}
