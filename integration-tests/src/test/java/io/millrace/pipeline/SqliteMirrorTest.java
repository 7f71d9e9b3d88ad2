package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.TestDatabase;
import org.junit.jupiter.api.Test;

class SqliteMirrorTest extends PipelineTest {
    private static final String MISFITS =
            "SELECT row_key, column_name, original, is_current FROM millrace.misfits ORDER BY row_key, original";

    @Override
    TestDatabase newSource() {
        return TestDatabase.sqlite(folder.resolve("source.db"));
    }

    @Test
    void declaredTypesAndChangesArrive() {
        commit(
                "CREATE TABLE Invoice (InvoiceId INTEGER PRIMARY KEY, Total NUMERIC(10,2), InvoiceDate DATETIME, Code TEXT UNIQUE)",
                "INSERT INTO Invoice VALUES (1, 1.98, '2021-01-01 00:00:00', 'a'), (2, 3.96, '2021-01-02 10:30:00', 'b')");
        rig.history("src.*");
        rig.sync();
        commit(
                "UPDATE Invoice SET Total = 1.29 WHERE InvoiceId = 1",
                "UPDATE Invoice SET Total = Total",
                "REPLACE INTO Invoice VALUES (3, 5, '2021-01-03', 'b')");
        expectVerified();
        expect(
                "SELECT invoiceid, CAST(total AS numeric(9,2)), CAST(invoicedate AS date) FROM src.invoice ORDER BY 1",
                "1|1.29|2021-01-01",
                "3|5.00|2021-01-03");
        expect(
                "SELECT invoiceid, is_current FROM src.invoice__history ORDER BY invoiceid, valid_from",
                "1|f",
                "1|t",
                "2|f",
                "3|t");
    }

    @Test
    void aValueThatDoesNotFitIsNullWithItsTextKept() {
        commit(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER, s TEXT); INSERT INTO t VALUES (1, 'many', 'a' || char(0) || 'b'), (2, 2, '')");
        expectVerified();
        commit("UPDATE t SET n = 'some' WHERE id = 2", "UPDATE t SET s = 'x' WHERE id = 2");
        expectVerified();
        expect("SELECT id, n, s FROM src.t ORDER BY id", "1|NULL|a␀b", "2|NULL|x");
        expect(MISFITS, "id=1|n|many|t", "id=2|n|some|t");
        commit("UPDATE t SET n = 1 WHERE id = 1", "UPDATE t SET n = 'other' WHERE id = 2");
        expectVerified();
        expect(MISFITS, "id=1|n|many|f", "id=2|n|other|t", "id=2|n|some|f");
        assertThat(rig.status().getSources(0).getTables(0).getMisfits()).isEqualTo(1);
    }

    @Test
    void aBagsMisfitIsCurrentUntilItsLastCopyGoes() {
        commit("CREATE TABLE bag (n INTEGER); INSERT INTO bag VALUES ('x'), ('x'), (NULL)");
        rig.sync();
        commit("DELETE FROM bag WHERE rowid = 1");
        expectVerified();
        expect(MISFITS, "|n|x|t");
        commit("DELETE FROM bag WHERE rowid = 2");
        expectVerified();
        expect(MISFITS, "|n|x|f");
    }
}
