package io.millrace.installer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.collector.CollectorConfig;
import io.millrace.collector.ModelConfig;
import io.millrace.proto.UserException;
import io.millrace.proto.endpoint.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollectorFileTest {
    @TempDir
    Path folder;

    @Test
    void anEmptyFileGetsEveryDefault() throws IOException {
        CollectorFile file = read("# nothing\n");
        assertThat(file.listen()).isEqualTo(new Address("localhost", 7441));
        assertThat(file.config().warehouse().url()).isEqualTo("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
        assertThat(file.config().schema()).isEqualTo("dw");
        assertThat(file.config().timezone()).isEqualTo(ZoneId.of("UTC"));
    }

    @Test
    void aStarIsReadWithLowerCaseNames() throws IOException {
        CollectorConfig config = read("""
                mirrors: {shop.price: {history: yes, deletes: apply}}
                models:
                  Fact_Sale:
                    kind: fact
                    from: shop.sale
                    at: sold_at
                    keys: {Customer_Key: {dimension: DIM_customer, by: [region, customer_id]}}
                    columns:
                      - Amount
                      - net: round(amount, 2)
                  dim_customer: {kind: dimension, from: shop.customer}
                """).config();
        assertThat(config.mirrors())
                .containsExactly(new CollectorConfig.MirrorRule(
                        "shop.price", true, CollectorConfig.Deletes.APPLY, null, "collector.yaml line 1"));
        assertThat(config.models())
                .containsExactly(
                        new ModelConfig.Fact(
                                "fact_sale",
                                ModelConfig.Rows.of("shop.sale"),
                                "sold_at",
                                List.of(new ModelConfig.Key(
                                        "customer_key", "dim_customer", List.of("region", "customer_id"), null)),
                                List.of(
                                        new ModelConfig.Output("amount", "Amount"),
                                        new ModelConfig.Output("net", "round(amount, 2)")),
                                "collector.yaml line 3"),
                        new ModelConfig.Dimension(
                                "dim_customer",
                                ModelConfig.Rows.of("shop.customer"),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                List.of(),
                                "collector.yaml line 11"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            models: {f: {kind: fact, from: s.t, columns: {a: round(x, 2)}}}          | holds a comma
            models: {f: {kind: fact, from: s.t, columns: [round(x, 2)]}}             | holds a comma
            models: {f: {kind: fact, from: s.t, at: coalesce(a, b)}}                 | holds a comma
            models: {f: {kind: fact, from: s.t, columns: [a, A]}}                    | used twice
            models: {f: {kind: fact, from: s.t}, F: {kind: fact, from: s.t}}         | used twice
            models: {f: {from: s.t}}                                                 | kind is missing
            models: {f: {kind: dimention}}                                           | Did you mean dimension?
            models: {d: {kind: dimension, from: s.t, at: a}}                         | no such setting
            models: {d: {kind: dimension, from: s_*.t}}                              | not available in this release
            models: {d: {kind: calendar, fiscal_start: 13}}                          | not a month
            models: {d: {kind: calendar, range: [2030, 2020]}}                       | ends before it begins
            models: {d: {kind: calendar, range: [2020-02-30, 2021]}}                 | no day 2020-02-30
            models: {b: {kind: balance, from: s.t, sum: a, at: b, period: monthly}}  | Did you mean month?
            models: {d: {kind: dimension, from: s.t, join: {j: {from: s.u}}}}        | by is missing
            mirrors: {s.t: {deletes: flagged}}                                       | Did you mean flag?
            rules: {s.t: {check: a > 0}}                                             | needs a name and a check
            warehouse: {url: 'jdbc:trino://h/d'}                                     | not available in this release
            http: localhost:7442                                                     | not available in this release
            mirrors: {s.t: {history: maybe}}                                         | true or false
            timezone: Europe/Berln                                                   | Did you mean Europe/Berlin?
            warehouse: {schema: millrace}                                            | Choose another name
            warehouse: {user: app}                                                   | url is missing
            warehouse: {url: 'jdbc:duckdb:'}                                         | Name a file
            """)
    void aMistakeIsRefusedWithItsLineAndFix(String line, String words) {
        assertThatThrownBy(() -> read("\n" + line))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("collector.yaml line 2", words);
    }

    private CollectorFile read(String text) throws IOException {
        Files.writeString(folder.resolve("collector.yaml"), text);
        return new Folder(folder, Map.of()).collector();
    }
}
