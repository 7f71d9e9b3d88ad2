package io.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.agent.source.Source;
import io.millrace.agent.source.Step;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.TableName;
import io.millrace.testing.TestDatabase;
import java.sql.Connection;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** An empty database for each test, and sources on it that are closed afterwards. */
public abstract class SourceFixture {
    public static final long MAX_BACKLOG = 1L << 32;
    protected static final String AGENT = "shop";

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    protected TestDatabase database;

    /** Of the agent named {@link #AGENT}. */
    protected Source source;

    protected abstract TestDatabase newDatabase();

    protected abstract Source newSource(String agentName, TestDatabase on);

    @BeforeEach
    final void openSource() {
        database = newDatabase();
        source = anotherSource(AGENT);
    }

    @AfterEach
    final void closeAll() throws Exception {
        for (AutoCloseable resource : opened) {
            resource.close();
        }
    }

    protected final <T extends AutoCloseable> T closedAfterwards(T resource) {
        opened.push(resource);
        return resource;
    }

    protected final Source anotherSource(String agentName) {
        return closedAfterwards(newSource(agentName, database));
    }

    /** Closes {@link #source} and opens a new one, as a restart of the agent would. */
    protected final Source reopen() {
        opened.remove(source);
        source.close();
        source = anotherSource(AGENT);
        return source;
    }

    /** A connection that does not auto-commit. */
    protected final Connection transaction() {
        Connection connection = closedAfterwards(database.connect());
        Sql.run(() -> connection.setAutoCommit(false));
        return connection;
    }

    /** The source's names for tables, given as users write them. */
    protected final List<TableName> named(String... tables) {
        List<TableName> all = source.tables();
        return Arrays.stream(tables)
                .map(table -> all.stream()
                        .filter(name -> name.toString().equals(table))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(table + " is not among " + all)))
                .toList();
    }

    /** Installs capture of the tables, and loads them. */
    protected final Replica capture(String... tables) {
        Replica replica = new Replica(source, named(tables));
        replica.sync();
        return replica;
    }

    /** The table as a new step sees it. */
    protected final Step.Table describe(String table) {
        List<TableName> name = named(table);
        try (Step step = source.open(name, Set.of())) {
            return step.tables().get(name.get(0));
        }
    }

    /** Catches up, and compares with the database. For columns whose cells print as the driver prints them. */
    protected final void assertMirrors(Replica replica, String... tables) {
        replica.sync();
        for (String table : tables) {
            assertThat(replica.rows(table))
                    .as(table)
                    .containsExactlyInAnyOrderElementsOf(database.rows("SELECT * FROM " + Sql.quote(table)));
        }
    }
}
