package io.millrace.testing;

import java.util.List;
import java.util.Map;

/** Where a test server's process runs. */
interface PostgresHost extends AutoCloseable {
    String SUPERUSER = "postgres";
    String ADDRESS = "127.0.0.1";

    int port();

    /** A client program of the server's own version, which finds the server by itself. */
    ProcessBuilder tool(String name, List<String> arguments, Map<String, String> environment);

    @Override
    void close();
}
