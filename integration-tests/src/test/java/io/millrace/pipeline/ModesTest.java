package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mode gives the same mirror whether changes come one at a time or in one backlog. */
class ModesTest extends PipelineTest {
    private static final String ROWS = "SELECT id, v FROM src.t ORDER BY id";

    private void live(String modes, boolean oneAtATime) {
        commit("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
        rig.config =
                "mirrors: {'src.*': {history: true}, src.t: {%s}}\nmodels: {f: {kind: fact, from: src.t, columns: [v]}}"
                        .formatted(modes);
        rig.sync();
        for (String change : List.of(
                "UPDATE t SET v = 'a2' WHERE id = 1; INSERT INTO t VALUES (4, 'd'), (5, 'e')",
                "UPDATE t SET v = v || '2' WHERE id IN (2, 4, 5)",
                "DELETE FROM t WHERE id IN (2, 3, 4)",
                "INSERT INTO t VALUES (3, 'c3')")) {
            commit(change);
            if (oneAtATime) {
                rig.catchUp();
            }
        }
        expectVerified();
    }

    private void reloadChangesNothing(String query) {
        List<String> before = rig.rows(query);
        commit("ALTER TABLE t DISABLE TRIGGER USER");
        expectVerified();
        assertThat(rig.rows(query)).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlaggedRowKeepsItsLastValuesAndLeavesModels(boolean oneAtATime) {
        live("deletes: flag", oneAtATime);
        String rows = "SELECT id, v, _deleted_at IS NOT NULL FROM src.t ORDER BY id";
        expect(rows, "1|a2|f", "2|b2|t", "3|c3|f", "4|d2|t", "5|e2|f");
        expect("SELECT id FROM dw.f ORDER BY id", "1", "3", "5");
        expect("SELECT id FROM src.t__history WHERE is_current ORDER BY id", "1", "3", "5");
        reloadChangesNothing(rows);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anIgnoredDeleteKeepsTheRowEverywhere(boolean oneAtATime) {
        live("deletes: ignore", oneAtATime);
        expect(ROWS, "1|a2", "2|b2", "3|c3", "4|d2", "5|e2");
        expect("SELECT count(*) FROM dw.f", "5");
        expect("SELECT count(*), count(CASE WHEN is_current THEN 1 END) FROM src.t__history", "10|5");
        reloadChangesNothing(ROWS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void insertOnlyKeepsEachRowAsItWasInserted(boolean oneAtATime) {
        live("merge: insert_only", oneAtATime);
        expect(ROWS, "1|a", "3|c3", "5|e");
        expect("SELECT id, v FROM src.t__history ORDER BY id, valid_from", "1|a", "2|b", "3|c", "3|c3", "4|d", "5|e");
        reloadChangesNothing(ROWS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void updateOnlyNeverGainsARow(boolean oneAtATime) {
        live("merge: update_only", oneAtATime);
        expect(ROWS, "1|a2");
        expect("SELECT id, v FROM src.t__history ORDER BY id, valid_from", "1|a", "1|a2", "2|b", "2|b2", "3|c");
        reloadChangesNothing(ROWS);
    }

    @Test
    void aModeOnATableWithoutAKeyIsRefused() {
        commit("CREATE TABLE bag (v text)");
        rig.config = "mirrors: {src.bag: {deletes: ignore}}";
        assertThat(rig.stoppedTables()).singleElement().asString().contains("src.bag", "no primary key");
    }
}
