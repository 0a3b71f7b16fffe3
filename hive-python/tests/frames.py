"""Generated frames of every type that can be written, and their round trip through a table."""

import random
import re
from datetime import date, datetime
from decimal import Decimal

import hive_reader
import pyarrow as pa

TEXTS = [
    "", " ", " a ", "plain", "it's", 'say "hi"', '"', 'a"b', '"a', "back\\slash", "\\", "\\N", "NULL",
    "null", "${env:HOME}", "a;b -- c", "a,b", "a|b", "a:b", "tab\there", "line\nbreak", "cr\rhere",
    "\x00", "\x01", "\x02", "\x03", "\x04", "\x7f", "\u0085", "\u2028", "é", "日本語", "😀", "\ufeffa",
    "\ufffd", "007", "\\u0041", "%41", "[1]", "{}", "n" * 300,
]  # fmt: skip
DAYS = [
    "0001-01-01", "1000-03-01", "1582-10-04", "1582-10-10", "1582-10-15", "1899-12-31", "1900-01-01",
    "1969-12-31", "1970-01-01", "2000-02-29", "2018-11-04", "2100-03-01", "9999-12-31",
]  # fmt: skip
TIMES = [
    "0001-01-01 00:00:00", "1500-06-01 12:00:00.500", "1883-11-18 11:59:00", "1900-01-01 00:00:00",
    "1960-05-05 05:05:05.123", "1969-12-31 23:59:59.500", "1970-01-01 00:00:00",
    "2018-11-04 00:30:00", "2021-03-14 02:30:00", "2021-11-07 01:30:00", "2024-02-29 23:59:59.999",
    "2038-01-19 03:14:08", "2100-07-01 12:00:00", "9999-12-31 23:59:59.999",
]  # fmt: skip
SPECIAL_FLOATS = [0.0, -0.0, float("nan"), float("inf"), float("-inf")]


def integers(bits):
    return [0, 1, -1, 2 ** (bits - 1) - 1, -(2 ** (bits - 1))]


def decimals(precision, scale):
    most = 10**precision - 1
    return [Decimal(f"{n}e-{scale}") for n in (0, 1, -1, 10, most, -most, most // 7)]


SCALARS = {
    "boolean": (pa.bool_(), [True, False]),
    "tinyint": (pa.int8(), integers(8)),
    "smallint": (pa.int16(), integers(16)),
    "int": (pa.int32(), integers(32)),
    "bigint": (pa.int64(), integers(64)),
    "float": (pa.float32(), [*SPECIAL_FLOATS, 0.1, 3.4028235e38, 1e-45, 16777217.0]),
    "double": (pa.float64(), [*SPECIAL_FLOATS, 0.1, 1.7976931348623157e308, 5e-324, 1 / 3, 2e23]),
    "decimal(5,2)": (pa.decimal128(5, 2), decimals(5, 2)),
    "decimal(18,0)": (pa.decimal128(18, 0), decimals(18, 0)),
    "decimal(38,18)": (pa.decimal128(38, 18), decimals(38, 18)),
    "string": (pa.string(), TEXTS),
    "varchar(3)": (pa.string(), ["", "a ", "日本語", "😀😀😀", "abcd"]),
    "char(3)": (pa.string(), ["   ", "a  ", " é ", "😀😀😀", "abcd"]),
    "binary": (pa.binary(), [b"", b"\x00", b"\xff\xfe", b"abcd", b"\n", bytes(range(256))]),
    "date": (pa.date32(), [*map(date.fromisoformat, DAYS)]),
    "timestamp": (pa.timestamp("us"), [*map(datetime.fromisoformat, TIMES)]),
}
NANOSECONDS = (
    pa.timestamp("ns"),
    [1_700_000_000_123_456_789, 86_400_000_000_001, -86_399_999_999_999],
)
NESTED = [
    ["int"],
    ["string"],
    ["double"],
    ["timestamp"],
    [["tinyint"]],
    ("string", "decimal(5,2)"),
    ("string", ["date"]),
    ("bigint", "string"),
    {"only": "string"},
    {
        "from": "date",
        "flag": "boolean",
        "v": "varchar(3)",
        "inner": {"a": "float", "b": ["smallint"]},
    },
    [{"k": "decimal(38,18)", "m": ("string", "int")}],
]


def types_of(kind):
    """Returns the Hive and the Arrow type. A list is an array, a pair a map, and a dict a struct."""
    if isinstance(kind, str):
        return kind, SCALARS[kind][0]
    if isinstance(kind, list):
        hive, arrow = types_of(kind[0])
        return f"array<{hive}>", pa.list_(arrow)
    if isinstance(kind, tuple):
        (hive_key, key), (hive_value, value) = map(types_of, kind)
        return f"map<{hive_key},{hive_value}>", pa.map_(key, value)
    members = {name: types_of(member) for name, member in kind.items()}
    hive = ",".join(f"`{name}`:{hive}" for name, (hive, _) in members.items())
    return f"struct<{hive}>", pa.struct([(name, arrow) for name, (_, arrow) in members.items()])


def value_of(kind, chance):
    if chance.random() < 0.15:
        return None
    if isinstance(kind, str):
        values = SCALARS[kind][1]
        usual = [
            v
            for v in values
            if kind not in ("date", "timestamp") or str(v).startswith("20") and v.month < 3
        ]
        return chance.choice(usual)
    size = chance.choice([0, 1, 1, 2, 3])
    if isinstance(kind, list):
        return [value_of(kind[0], chance) for _ in range(size)]
    if isinstance(kind, tuple):
        keys = chance.sample(SCALARS[kind[0]][1], size)
        return [(key, value_of(kind[1], chance)) for key in keys]
    return {name: value_of(member, chance) for name, member in kind.items()}


def generate(seed, kinds):
    """Returns each column's Hive type, Arrow type and values. Every edge of a scalar is there once."""
    rows = len(TEXTS) + 4
    chance, columns = random.Random(seed), {"id": ("int", pa.int32(), [*range(rows)])}
    for number, kind in enumerate(kinds):
        if isinstance(kind, str):
            arrow, values = NANOSECONDS if kind == "nanoseconds" else SCALARS[kind]
            hive, values = (
                kind.replace("nanoseconds", "timestamp"),
                [*values, *[None] * rows][:rows],
            )
            chance.shuffle(values)
        else:
            (hive, arrow), values = types_of(kind), [value_of(kind, chance) for _ in range(rows)]
        columns[f"c{number}"] = hive, arrow, values
    return columns


def generate_flat(seed):
    """Columns that Hive 4 reads in vectors: no nested ones and no risky dates, but also each type with
    only NULLs and with only one value."""
    kinds = [kind for kind in SCALARS if kind != "timestamp"]
    columns = generate(seed, kinds)
    for name, (hive, arrow, values) in list(columns.items())[1:]:
        if hive == "date":
            values[:] = [day if day and 1900 < day.year < 9999 else None for day in values]
        columns[f"{name}_null"] = hive, arrow, [None] * len(values)
        columns[f"{name}_same"] = hive, arrow, [SCALARS[hive][1][-2]] * len(values)
    return columns


def declaration(columns):
    return ", ".join(f"{name} {hive}" for name, (hive, *_) in columns.items())


def round_trip(hive, table, columns, stand_in=None, **options):
    """Writes the columns, with `stand_in` for each value that is refused, and reads them back.

    Returns the type and the value of those that were refused, and of those that came back changed.
    """
    refused = []
    while True:
        frame = pa.table(
            {name: pa.array(values, arrow) for name, (_, arrow, values) in columns.items()}
        )
        try:
            assert hive.write(table, frame, **options) == frame.num_rows
            break
        except hive_reader.ConversionError as error:
            assert error.table_state == "unchanged"
            name, row = re.match(r"column `(\w+).*?`, row (\d+)", str(error)).groups()
            kind, _, values = columns[name]
            assert values[int(row) - 1] != stand_in, error
            refused.append((kind, values[int(row) - 1]))
            values[int(row) - 1] = stand_in
    found, changed = hive.table(table).to_arrow().sort_by("id"), []
    assert found.num_rows == frame.num_rows
    for name, (kind, *_) in columns.items():
        pairs = zip(comparable(frame[name]), comparable(found[name]))
        changed += [(kind, written, read) for written, read in pairs if written != read]
    return refused, changed


def comparable(column):
    """Prints each value, so that NaN equals itself and -0.0 does not equal 0.0. Maps have no order."""

    def printed(value):
        if isinstance(value, list) and value and isinstance(value[0], tuple):
            return sorted((printed(key), printed(each)) for key, each in value)
        if isinstance(value, list):
            return [*map(printed, value)]
        if isinstance(value, dict):
            return {name: printed(each) for name, each in value.items()}
        return (
            value
            if value is None
            else value.isoformat()
            if hasattr(value, "isoformat")
            else repr(value)
        )

    return [*map(printed, column.to_pylist())]
