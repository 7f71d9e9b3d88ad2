package io.millrace.agent.source.postgresql;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.millrace.agent.source.Fingerprint;
import io.millrace.agent.source.postgresql.Description.Attribute;
import io.millrace.agent.source.postgresql.Description.KeyPart;
import io.millrace.agent.source.postgresql.Description.Relation;
import io.millrace.agent.source.postgresql.Description.Trigger;
import io.millrace.proto.jdbc.Sql;
import io.millrace.proto.shape.Column;
import io.millrace.proto.shape.TableName;
import io.millrace.proto.shape.TableShape;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one table's description from the catalog. */
final class Describer {
    private static final System.Logger LOG = System.getLogger(Describer.class.getName());

    private record KeyColumn(
            int number,
            boolean deferrable,
            @Nullable String equal,
            @Nullable String greater) {}

    private final Connection connection;
    private final SqlText sql;
    private final Server server;

    Describer(Connection connection, SqlText sql, Server server) {
        this.connection = connection;
        this.sql = sql;
        this.server = server;
    }

    Description describe(TableName name, long id, List<Long> withPartitions) {
        long[] members = withPartitions.stream().mapToLong(Long::longValue).toArray();
        List<Relation> relations = relations(members);
        Relation root = relations.stream()
                .filter(relation -> relation.id() == id)
                .findFirst()
                .orElseThrow();
        Types types = new Types(
                connection,
                sql,
                root.attributes().stream().mapToLong(Attribute::type).toArray());
        List<Column> columns = new ArrayList<>();
        List<ValueType> values = new ArrayList<>();
        Recorder recorder = Recorder.BINARY;
        for (Attribute attribute : root.attributes()) {
            ValueType value = types.resolve(attribute.type(), attribute.modifier());
            if (attribute.virtual()) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Column {0} of {1} is left out: no trigger sees a virtual column",
                        attribute.name(),
                        name);
            } else {
                columns.add(new Column(attribute.number(), attribute.name(), value.type()));
                values.add(value);
                recorder = value.binary() ? recorder : Recorder.TEXT;
            }
        }

        List<KeyColumn> keyColumns = keyColumns(id);
        List<Integer> numbers = columns.stream().map(Column::id).toList();
        List<Integer> places = new ArrayList<>();
        List<KeyPart> key = new ArrayList<>();
        for (KeyColumn column : keyColumns) {
            int place = numbers.indexOf(column.number());
            places.add(place);
            key.add(new KeyPart(
                    Sql.quote(columns.get(place).name()),
                    values.get(place).sqlName(),
                    requireNonNull(column.equal()),
                    requireNonNull(column.greater())));
        }
        TableShape shape = new TableShape(
                name, lineage(id), columns, places, keyColumns.stream().anyMatch(KeyColumn::deferrable));

        List<Trigger> triggers = triggers(members, recorder, root.partitioned());
        boolean recording = triggers.stream().allMatch(Trigger::right)
                && triggers.stream()
                        .map(Trigger::relation)
                        .toList()
                        .equals(relations.stream().map(Relation::id).toList());
        return new Description(
                root,
                shape,
                values,
                key,
                relations,
                triggers,
                recorder,
                recording,
                types.alterable(),
                fingerprint(shape, types, relations, triggers));
    }

    private long lineage(long id) {
        return Hashing.xxh3_64().hashCharsToLong(server.identity() + "/" + id) | 1;
    }

    private static Fingerprint fingerprint(
            TableShape shape, Types types, List<Relation> relations, List<Trigger> triggers) {
        HashStream64 columns = Hashing.xxh3_64().hashStream();
        HashStream64 partitions = Hashing.xxh3_64().hashStream();
        HashStream64 storage = Hashing.xxh3_64().hashStream();
        HashStream64 recorders = Hashing.xxh3_64().hashStream();
        columns.putByteArray(shape.toMessage().toByteArray()).putString(types.spelling());
        for (Relation relation : relations) {
            partitions.putLong(relation.id());
            storage.putString(relation.storage());
            relation.attributes()
                    .forEach(attribute -> storage.putLong(attribute.type()).putLong(attribute.collation()));
        }
        triggers.forEach(trigger -> recorders
                .putLong(trigger.relation())
                .putString(trigger.version())
                .putBoolean(trigger.right()));
        return new Fingerprint(Map.of(
                Fingerprint.Aspect.IDENTITY, shape.lineage(),
                Fingerprint.Aspect.COLUMNS, columns.getAsLong(),
                Fingerprint.Aspect.PARTITIONS, partitions.getAsLong(),
                Fingerprint.Aspect.STORAGE, storage.getAsLong(),
                Fingerprint.Aspect.TRIGGERS, recorders.getAsLong()));
    }

    private List<Relation> relations(long[] members) {
        Map<Long, List<Attribute>> attributes = Sql.query(
                        connection,
                        sql.query("attributes"),
                        row -> new Attribute(
                                row.getLong("attrelid"),
                                row.getInt("attnum"),
                                row.getString("attname"),
                                row.getLong("atttypid"),
                                row.getInt("atttypmod"),
                                row.getLong("attcollation"),
                                row.getBoolean("is_virtual")),
                        members)
                .stream()
                .collect(Collectors.groupingBy(Attribute::relation));
        return Sql.query(
                connection,
                sql.query("relations"),
                row -> new Relation(
                        row.getLong("oid"),
                        SqlText.qualified(row.getString("nspname"), row.getString("relname")),
                        row.getString("relkind").charAt(0),
                        row.getBoolean("relispartition"),
                        row.getString("storage"),
                        row.getInt("relnatts"),
                        Set.of((Long[]) row.getArray("authors").getArray()),
                        attributes.getOrDefault(row.getLong("oid"), List.of())),
                members);
    }

    /** A temporal key's index cannot order rows, so its table is a bag. */
    private List<KeyColumn> keyColumns(long id) {
        List<KeyColumn> columns = Sql.query(
                connection,
                sql.query("key"),
                row -> new KeyColumn(
                        row.getInt("attnum"),
                        row.getBoolean("condeferrable"),
                        row.getString("equal"),
                        row.getString("greater")),
                id);
        return columns.stream().allMatch(column -> column.greater() != null) ? columns : List.of();
    }

    private List<Trigger> triggers(long[] members, Recorder recorder, boolean partitioned) {
        return Sql.query(
                connection,
                sql.query("triggers"),
                row -> new Trigger(
                        row.getLong("tgrelid"),
                        row.getString("tgname"),
                        row.getBoolean("inherited"),
                        row.getBoolean("sound")
                                && row.getBoolean("by_parent") == partitioned
                                && recorder.hasSource(sql, row.getString("prosrc")),
                        row.getString("version")),
                members);
    }
}
