package io.millrace.source.sqlite;

import io.millrace.proto.shape.Kind;
import io.millrace.source.TypeCase;
import java.util.List;

/** Declared types, with the values that fit them and the values that applications store there anyway. */
final class SqliteTypeCases {
    static final List<TypeCase> ALL = List.of(
            TypeCase.of("INTEGER", Kind.INT64, """
                    9223372036854775807 => 9223372036854775807
                    -9223372036854775808 => -9223372036854775808
                    '12' => 12
                    3.0 => 3
                    1.5 => misfit:1.5
                    1e19 => misfit:1E+19
                    'n/a' => misfit:n/a
                    '' => misfit:
                    x'00ff' => misfit:\\x00ff
                    """),
            TypeCase.of("UNSIGNED BIG INT", Kind.INT64, """
                    7 => 7
                    """),
            TypeCase.of("REAL", Kind.FLOAT64, """
                    0.1 + 0.2 => 0.30000000000000004
                    1.7976931348623157e308 => 1.7976931348623157E308
                    4.9406564584124654e-324 => 4.9E-324
                    3 => 3.0
                    -0.0 => 0.0
                    -9e999 => -Infinity
                    'many' => misfit:many
                    """),
            TypeCase.of("VARCHAR(3)", Kind.TEXT, """
                    '' =>
                    'longer than declared é表😀' => longer than declared é表😀
                    12 => 12
                    'a' || char(0) || 'b' => a␀b
                    char(65533) => \uFFFD
                    CAST(x'61ff' AS TEXT) => misfit:\\x61ff
                    CAST(x'eda080' AS TEXT) => misfit:\\xeda080
                    x'61' => misfit:\\x61
                    """),
            TypeCase.of("BLOB", Kind.BYTES, """
                    x'' => \\x
                    x'00ff' => \\x00ff
                    'é' => \\xc3a9
                    5 => misfit:5
                    """),
            TypeCase.of("BOOLEAN", Kind.BOOLEAN, """
                    1 => true
                    0 => false
                    't' => true
                    'False' => false
                    2 => misfit:2
                    'maybe' => misfit:maybe
                    """),
            TypeCase.of("DECIMAL(10,2)", Kind.DECIMAL, """
                    1.29 => 1.29
                    3 => 3.00
                    -0.125 => -0.125
                    0.1 + 0.2 => 0.30000000000000004
                    2e23 => 200000000000000000000000.00
                    9223372036854775807 => 9223372036854775807.00
                    9e999 => Infinity
                    '$5' => misfit:$5
                    """),
            TypeCase.of("NUMERIC", Kind.DECIMAL, """
                    100 => 100
                    1e-20 => 0.00000000000000000001
                    """),
            TypeCase.of("DATE", Kind.DATE, """
                    '0001-01-01' => 0001-01-01
                    '9999-12-31' => 9999-12-31
                    '2024-02-29 00:00:00' => 2024-02-29
                    '2024-02-29T00:00:00.000Z' => 2024-02-29
                    '2023-02-29' => misfit:2023-02-29
                    '0000-00-00' => misfit:0000-00-00
                    '2024-02-29 10:00' => misfit:2024-02-29 10:00
                    20240229 => misfit:20240229
                    """),
            TypeCase.of("DATETIME", Kind.TIMESTAMP, """
                    '2024-03-10 02:30:00' => 2024-03-10 02:30:00
                    '2024-03-10' => 2024-03-10 00:00:00
                    '2024-03-10T02:30' => 2024-03-10 02:30:00
                    '1969-12-31T23:59:59.999Z' => 1969-12-31 23:59:59.999
                    '9999-12-31 23:59:59.999999' => 9999-12-31 23:59:59.999999
                    '2024-03-10 02:30:00.1234560' => 2024-03-10 02:30:00.123456
                    '2024-03-10T02:30:00+05:30' => 2024-03-09 21:00:00
                    '2024-03-10 02:30:00.000 -0800' => 2024-03-10 10:30:00
                    '2024-03-10 02:30:00+01' => 2024-03-10 01:30:00
                    '2024-03-10 02:30:00.123456789' => misfit:2024-03-10 02:30:00.123456789
                    '2024-03-10 25:00:00' => misfit:2024-03-10 25:00:00
                    '2024-03-10 02:30:00 or so' => misfit:2024-03-10 02:30:00 or so
                    1710037800 => misfit:1710037800
                    """),
            TypeCase.of("TIMESTAMP WITH TIME ZONE", Kind.TIMESTAMP, """
                    '2024-01-01T00:00:00Z' => 2024-01-01 00:00:00
                    """),
            TypeCase.of("TIME", Kind.TIME, """
                    '00:00' => 00:00:00
                    '23:59:59.999999' => 23:59:59.999999
                    '10:00:00+01:00' => misfit:10:00:00+01:00
                    """),
            TypeCase.of("", Kind.TEXT, """
                    1 => 1
                    1.0 => 1.0
                    0.1 + 0.2 => 0.30000000000000004
                    'text' => text
                    x'00ff' => \\x00ff
                    """),
            TypeCase.of("JSON", Kind.TEXT, """
                    '{"a": 1}' => {"a": 1}
                    'not json' => not json
                    """),
            TypeCase.of("POINT", Kind.TEXT, """
                    '(1,2)' => (1,2)
                    """));

    private SqliteTypeCases() {}
}
