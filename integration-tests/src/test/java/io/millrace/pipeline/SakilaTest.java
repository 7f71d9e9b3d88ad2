package io.millrace.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.testing.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the files of {@code examples/sakila} on a few rows that have Pagila's column names. */
class SakilaTest extends PipelineTest {
    private static final Path EXAMPLE = Path.of("..", "examples", "sakila");

    @Test
    void theStarAnswersAsItsSourceDoesAndRemembersMore() throws IOException {
        commit(Scripts.read(SakilaTest.class, "sakila.sql"));
        String config = Files.readString(EXAMPLE.resolve("collector.yaml"));
        rig.config = config.substring(config.indexOf("models:")).replace("sakila.", "src.");
        expectEqualAnswers();
        commit(Files.readString(EXAMPLE.resolve("changes.sql")));
        expectEqualAnswers();
        expect(
                "SELECT country, is_current, sum(amount) FROM dw.dim_customer c LEFT JOIN dw.fact_payment USING (customer_key) WHERE c.customer_id = 1 GROUP BY 1, 2 ORDER BY 2",
                "Portugal|f|4.49",
                "Chile|t|NULL");
    }

    private void expectEqualAnswers() throws IOException {
        assertThat(rig.troubledModels()).isEmpty();
        String[] questions = EXAMPLE.resolve("star").toFile().list();
        assertThat(questions).isNotEmpty();
        for (String question : questions) {
            assertThat(rig.rows(read("star", question)))
                    .as(question)
                    .isNotEmpty()
                    .isEqualTo(rig.source.rows(read("source", question)));
        }
    }

    private static String read(String side, String question) throws IOException {
        return Files.readString(EXAMPLE.resolve(side).resolve(question));
    }
}
