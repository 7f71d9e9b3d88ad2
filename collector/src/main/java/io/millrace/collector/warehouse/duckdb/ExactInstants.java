package io.millrace.collector.warehouse.duckdb;

import io.millrace.proto.Micros;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Mends {@code getObject(column, OffsetDateTime.class)}. The driver goes through the JVM's local time and picks the wrong
 * offset near a change of its clocks, which moves the instant by an hour.
 */
final class ExactInstants implements InvocationHandler {
    private final ResultSet row;

    private ExactInstants(ResultSet row) {
        this.row = row;
    }

    static ResultSet of(ResultSet row) {
        return (ResultSet) Proxy.newProxyInstance(
                ExactInstants.class.getClassLoader(), new Class<?>[] {ResultSet.class}, new ExactInstants(row));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null && arguments.length == 2 && OffsetDateTime.class.equals(arguments[1])) {
            long micros =
                    row.getLong(arguments[0] instanceof Integer index ? index : row.findColumn((String) arguments[0]));
            return row.wasNull() ? null : Micros.toInstant(micros).atOffset(ZoneOffset.UTC);
        }
        try {
            return method.invoke(row, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
