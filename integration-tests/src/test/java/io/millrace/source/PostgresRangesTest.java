package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.google.protobuf.ByteString;
import io.millrace.agent.source.Step;
import io.millrace.proto.batch.Op;
import io.millrace.source.PostgresCapture.Change;
import io.millrace.source.PostgresCapture.Row;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresRangesTest {
    @AutoClose
    private final PostgresCapture capture = new PostgresCapture();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            citext;                   (ARRAY['a', 'B', 'c''\\', 'D', ''])[n]
            text COLLATE "und-x-icu"; (ARRAY['a', 'B', 'é', 'Z', '?{x}'])[n]
            char(3);                  (ARRAY['a', 'a b', 'ab', 'b', ''])[n]
            feeling;                  (enum_range(NULL::mood))[n]
            float8;                   (ARRAY[0.1, 'NaN', '-Infinity', 0.30000000000000004, 0.3]::float8[])[n]
            bytea;                    int4send(n - 3)
            bit(4);                   n::bit(4)
            timestamptz;              '0001-01-02 00:00:00.000001+00'::timestamptz - n * interval '11 hours'
            int[];                    ARRAY[n % 2, n]
            pair;                     ROW(n % 2, nullif(n, 1))::pair
            ltree;                    ('a.b' || n)::ltree
            int4range;                int4range(-n, n)
            money;                    (n - 3)::money
            """)
    void aKeyOfAnyTypeIsReadOnceAndInOrder(String type, String value) {
        assumeFalse(type.contains("icu")
                && capture.database
                        .rows("SELECT FROM pg_collation WHERE collprovider = 'i'")
                        .isEmpty());
        capture.start("""
                CREATE EXTENSION citext; CREATE EXTENSION ltree; CREATE TYPE pair AS (a int, b int);
                CREATE TYPE mood AS ENUM ('z', 'y', 'x', 'b', 'a'); CREATE DOMAIN feeling AS mood;
                CREATE TABLE t (id serial, c %1$s, "concat" int, a %1$s, PRIMARY KEY (a, "concat", c));
                WITH v AS (SELECT %2$s AS v FROM generate_series(1, 5) AS n)
                INSERT INTO t (c, "concat", a) SELECT c.v, b, a.v FROM v AS c, generate_series(1, 2) AS b, v AS a""".formatted(type, value));
        List<String> ordered = capture.database.rows("SELECT id FROM t ORDER BY a, \"concat\", c");

        for (long maxBytes : new long[] {1, 300, PostgresCapture.PLENTY}) {
            assertThat(capture.read("t", maxBytes).stream()
                            .map(row -> row.text().replaceFirst("\\|.*", "")))
                    .hasSize(50)
                    .containsExactlyElementsOf(ordered);
        }
    }

    @Test
    void aRangeStopsAtItsBudgetWhenRowsSuddenlyWiden() {
        capture.start("""
                CREATE TABLE t (id int PRIMARY KEY, v text);
                INSERT INTO t SELECT n, repeat('x', CASE WHEN n > 300 THEN 50000 ELSE 1 END) FROM generate_series(1, 340) AS n""");
        List<Row> rows = new ArrayList<>();

        try (Step step = capture.open()) {
            assertThat(capture.readRange(step, "t", Step.START, 100_000, rows)).isNotNull();
        }

        assertThat(rows).hasSize(302);
        assertThat(capture.read("t", 100_000)).hasSize(340).doesNotHaveDuplicates();
    }

    @Test
    void aPartitionedTableIsReadInKeyOrder() {
        capture.start("""
                CREATE TABLE t (id int PRIMARY KEY) PARTITION BY HASH (id);
                CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
                CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1);
                INSERT INTO t SELECT generate_series(1, 40)""");

        assertThat(capture.read("t", 20).stream().map(Row::text))
                .containsExactlyElementsOf(capture.database.rows("SELECT generate_series(1, 40)"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"CREATE TABLE t (n int, pad text)", """
        CREATE TABLE t (n int, pad text) PARTITION BY RANGE (n);
        CREATE TABLE t0 PARTITION OF t FOR VALUES FROM (0) TO (15);
        CREATE TABLE t1 (pad text, n int); ALTER TABLE t ATTACH PARTITION t1 DEFAULT"""})
    void aBagReloadedBesideWritesHoldsEachRowOnce(String create) {
        capture.start(create);
        capture.database.execute("INSERT INTO t SELECT n % 50, repeat('x', 200) FROM generate_series(1, 800) AS n");
        capture.changes();
        Random random = new Random(7);
        List<Row> copy = new ArrayList<>();
        int ranges = 0;

        for (ByteString cursor = Step.START; cursor != null; ranges++) {
            capture.database.execute(
                    "UPDATE t SET n = %d WHERE n = %d; DELETE FROM t WHERE n = %d; INSERT INTO t VALUES (1, 'new')"
                            .formatted(random.nextInt(50), random.nextInt(50), random.nextInt(50)));
            capture.database.execute("VACUUM t");
            try (Step step = capture.open()) {
                List<Change> changes = new ArrayList<>();
                capture.readChanges(step, cursor, PostgresCapture.PLENTY, changes);
                changes.stream().filter(change -> change.op() == Op.INSERT).forEach(change -> copy.add(change.row()));
                changes.stream()
                        .filter(change -> change.op() == Op.DELETE)
                        .forEach(change -> assertThat(copy.remove(change.row())).isTrue());
                cursor = capture.readRange(step, "t", cursor, 16_000, copy);
                capture.commit(step);
            }
        }

        assertThat(ranges).isGreaterThan(4);
        assertThat(copy.stream().map(Row::text).sorted().toList())
                .isEqualTo(capture.database.rows("TABLE t").stream().sorted().toList());
    }

    @Test
    void anInheritanceChildIsATableOfItsOwn() {
        capture.start("CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child (v text) INHERITS (parent)");
        capture.database.execute(
                "INSERT INTO parent VALUES (1); INSERT INTO child VALUES (2, 'c'); UPDATE parent SET id = id + 10");

        assertThat(capture.rows("parent")).containsExactly("11");
        assertThat(capture.rows("child")).containsExactly("12|c");
        assertThat(capture.changes()).containsExactly("+1", "+2|c", "-1", "+11", "-2|c", "+12|c");
    }

    @Test
    void aRewriteWaitsForTheStepThatIsReadingItsTable() {
        capture.start("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        List<Row> rows = new ArrayList<>();

        try (Step step = capture.open()) {
            assertThatThrownBy(() ->
                            capture.database.execute("SET lock_timeout = '50ms'; ALTER TABLE t ALTER id TYPE bigint"))
                    .hasMessageContaining("lock timeout");
            capture.readRange(step, "t", Step.START, 1000, rows);
        }

        assertThat(rows).hasSize(1);
    }

    @Test
    void aTableIsNotReadUntilItsRewriteHasCommitted() throws Exception {
        capture.start("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        try (Connection migration = capture.database.connect()) {
            TestDatabase.execute(migration, "BEGIN; ALTER TABLE t ALTER id TYPE bigint USING id + 1");
            assertThatThrownBy(() -> capture.rows("t")).hasMessageContaining("without its lock");
            TestDatabase.execute(migration, "COMMIT");

            assertThat(capture.rows("t")).containsExactly("2");
        }
    }

    @Test
    void aDroppedTableIsLeftOutOfTheStep() {
        capture.start("CREATE TABLE gone (id int); CREATE TABLE t (id int)");
        capture.database.execute("INSERT INTO gone VALUES (1); INSERT INTO t VALUES (2); DROP TABLE gone");

        assertThat(capture.describe("gone")).isNull();
        assertThat(capture.changes()).containsExactly("+2");
    }
}
