package io.millrace.installer.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.io.Resources;
import io.millrace.installer.config.Folder;
import io.millrace.installer.console.Wording;
import io.millrace.installer.file.PrivateFiles;
import io.millrace.proto.jdbc.DatabaseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** An application that knows nothing of Millrace: it writes to its SQLite file, and overwrites a city when one changes. */
public final class Shop implements AutoCloseable {
    private static final List<String> CITIES = List.of("Lisbon", "Porto", "Faro", "Braga", "Coimbra");
    private static final int CUSTOMERS = 200;
    private static final int ADA = 1;
    private static final int NEWCOMER = CUSTOMERS + 1;
    private static final int SALES_A_MOVE = 5;

    /** SQLite's clock counts milliseconds, so a sale and a move must not share one. */
    private static final Duration PAUSE = Duration.ofMillis(2);

    private final Connection database;
    private final Random random = new Random(1);
    private int sales;
    private int moves;

    private Shop(Connection database) {
        this.database = database;
    }

    /** Creates the shop's database, and the config files that follow it. */
    public static Shop open(Path folder) {
        for (String file : List.of(Folder.AGENT_FILE, Folder.COLLECTOR_FILE)) {
            PrivateFiles.write(folder.resolve(file), resource(file));
        }
        try {
            Shop shop = new Shop(DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("shop.db")));
            shop.run(resource("shop.sql"));
            return shop;
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    public static String resource(String name) {
        try {
            return Resources.toString(Resources.getResource(Shop.class, name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Trades for about this long, during which Ada moves twice. Returns a line that says what happened. */
    public String trade(Duration time) {
        for (String city : List.of("Porto", "Faro")) {
            move(ADA, city);
            Stopwatch stay = Stopwatch.createStarted();
            do {
                sell(ADA);
                for (int sale = 1; sale < SALES_A_MOVE; sale++) {
                    sell(anyoneElse());
                }
                move(anyoneElse(), CITIES.get(random.nextInt(CITIES.size())));
            } while (stay.elapsed().compareTo(time.dividedBy(2)) < 0);
        }
        return "It made " + Wording.count(sales, "sale") + " and changed " + moves
                + " addresses, each in a transaction of its own.";
    }

    /** Sells to a customer who has no row yet. */
    public void sellToNewcomer() {
        sell(NEWCOMER);
    }

    public void registerNewcomer() {
        run("INSERT INTO customer VALUES (" + NEWCOMER + ", 'Grace', " + idOf("Braga") + ")");
    }

    @Override
    public void close() {
        try {
            database.close();
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
    }

    private int anyoneElse() {
        return random.nextInt(ADA + 1, CUSTOMERS + 1);
    }

    private void sell(int customer) {
        run("INSERT INTO sale (customer_id, amount) VALUES (" + customer + ", " + random.nextInt(5, 100) + ")");
        sales++;
    }

    private void move(int customer, String city) {
        run("UPDATE customer SET city_id = " + idOf(city) + " WHERE id = " + customer);
        moves++;
    }

    private static String idOf(String city) {
        return "(SELECT id FROM city WHERE name = '" + city + "')";
    }

    private void run(String sql) {
        try (Statement statement = database.createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException e) {
            throw new DatabaseException(e);
        }
        LockSupport.parkNanos(PAUSE.toNanos());
    }
}
