package io.millrace.collector.ingest;

import static java.util.stream.Collectors.toMap;

import io.millrace.collector.mirror.Catalog;
import io.millrace.collector.mirror.TableFailure;
import io.millrace.collector.warehouse.Bookkeeping;
import io.millrace.collector.warehouse.Table;
import io.millrace.collector.warehouse.Work;
import io.millrace.proto.UserException;
import io.millrace.v1.CutEnd;
import io.millrace.v1.Stop;
import java.util.Map;
import java.util.TreeMap;

/** Reads and writes {@code millrace.stops}: the tables that an agent cannot capture, and those that are parked. */
public final class TableStops {
    private static final String OF_ONE = " WHERE source = ? AND stream_id = ? AND parked = ?";

    private TableStops() {}

    /** Why each of a source's stopped tables has, by the name that the source gives it. */
    public static Map<String, String> problems(Work work, String source) {
        Map<String, String> problems = new TreeMap<>();
        work.session()
                .query(
                        "SELECT source_table, problem FROM " + table(work) + " WHERE source = ? ORDER BY parked",
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        source)
                .forEach(stop -> problems.put(stop.getKey(), stop.getValue()));
        return problems;
    }

    /** Each parked table's name, by its number. */
    static Map<Integer, String> parked(Work work, String source) {
        return work
                .session()
                .query(
                        "SELECT stream_id, source_table FROM " + table(work) + " WHERE source = ? AND parked",
                        row -> Map.entry(row.getInt(1), row.getString(2)),
                        source)
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Stores what an agent says at the end of a cut. */
    static void record(Work work, String source, CutEnd end, Catalog catalog) {
        end.getDeparturesList().forEach(departure -> delete(work, source, departure.getTable(), false));
        for (Stop stop : end.getStopsList()) {
            delete(work, source, stop.getTable(), false);
            if (stop.getProblem().isEmpty()) {
                Bookkeeping.event(work, catalog.tableOf(stop.getName()), "resumed", "");
            } else {
                add(work, catalog.tableOf(stop.getName()), stop, false);
            }
        }
    }

    static void park(Work work, String source, TableFailure failure, Catalog catalog) {
        delete(work, source, failure.table(), true);
        Stop stop = Stop.newBuilder()
                .setTable(failure.table())
                .setName(failure.name())
                .setProblem(UserException.describe(failure.reason()))
                .build();
        add(work, catalog.tableOf(failure.name()), stop, true);
    }

    /** Keeps a parked table's problem current. */
    static void reword(Work work, String source, TableFailure failure) {
        String problem = UserException.describe(failure.reason());
        work.session()
                .update(
                        "UPDATE " + table(work) + " SET problem = ?" + OF_ONE + " AND problem <> ?",
                        problem,
                        source,
                        failure.table(),
                        true,
                        problem);
    }

    static void release(Work work, String source, int id, Table table, String kind, String detail) {
        delete(work, source, id, true);
        Bookkeeping.event(work, table, kind, detail);
    }

    static void forgetAll(Work work, String source) {
        work.session().update("DELETE FROM " + table(work) + " WHERE source = ?", source);
    }

    private static void add(Work work, Table table, Stop stop, boolean parked) {
        Bookkeeping.insert(
                work, Bookkeeping.STOPS, table.schema(), stop.getName(), stop.getTable(), parked, stop.getProblem());
        Bookkeeping.event(work, table, "stopped", stop.getProblem());
    }

    private static void delete(Work work, String source, int id, boolean parked) {
        work.session().update("DELETE FROM " + table(work) + OF_ONE, source, id, parked);
    }

    private static String table(Work work) {
        return work.name(Bookkeeping.STOPS);
    }
}
