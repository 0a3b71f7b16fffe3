"""Tells SQLAlchemy's suite what Hive has, and gives the reason for each thing that it lacks."""

from types import SimpleNamespace

from sqlalchemy.testing import exclusions
from sqlalchemy.testing.requirements import SuiteRequirements

# The suite assumes that a database lacks these unless it is told otherwise.
HAS = """
    array_type boolean_col_expressions check_constraint_reflection comment_reflection
    comment_reflection_full_unicode create_or_replace_view create_table_as create_temp_table_as
    cross_schema_fk_reflection ctes date_historic datetime_historic datetime_interval
    datetime_literals datetime_timezone datetime_timezone_historic default_schema_name_switch
    except_ fetch_first fetch_no_order_by
    float_or_double_precision_behaves_generically foreign_key_constraint_name_reflection
    has_temp_table infinity_floats inline_check_constraint_reflection intersect
    mod_operator_as_percent_sign nullsordering nvarchar_types order_by_label_with_expression
    precision_numerics_enotation_small precision_numerics_many_significant_digits
    precision_numerics_retains_significant_digits reflect_table_options reflects_pk_names
    regexp_match regexp_replace schema_create_delete server_defaults
    supports_bitwise_and supports_bitwise_not supports_bitwise_or supports_bitwise_shift
    supports_bitwise_xor table_ddl_if_exists table_value_constructor temp_table_comment_reflection
    timestamp_microseconds tuple_in views window_functions window_range
    materialized_views ctes_with_values percent_schema_names
"""

LACKS = {
    "Hive has no indexes": """
        index_reflection index_ddl_if_exists indexes_with_ascdesc reflect_indexes_with_ascdesc
        temp_table_reflect_indexes index_reflects_included_columns indexes_check_column_order
        indexes_with_expressions reflect_indexes_with_expressions foreign_keys_reflect_as_index
        reflect_indexes_with_ascdesc_as_expression unique_constraints_reflect_as_index
        unique_index_reflect_as_unique_constraints
    """,
    "Hive has no type for a time of day": """
        time time_microseconds time_timezone time_implicit_bound
    """,
    "Hive would cut the time off without an error, so the write is refused": """
        date_coerces_from_datetime
    """,
    "Hive has no JSON or UUID type": """
        json_type json_deserializer_binary legacy_unconditional_json_extract uuid_data_type
    """,
    "Hive has no collations": "column_collation_reflection order_by_collation",
    "Hive generates no keys": """
        autoincrement_insert autoincrement_without_sequence implements_get_lastrowid sequences
        identity_columns identity_columns_standard
    """,
    "Hive has no computed columns": """
        computed_columns computed_columns_stored computed_columns_virtual
        computed_columns_default_persisted computed_columns_reflect_persisted
    """,
    "Hive does not enforce keys": "duplicate_key_raises_integrity_error",
    "Hive's foreign keys have no ON DELETE or ON UPDATE": """
        foreign_key_constraint_option_reflection_ondelete
        foreign_key_constraint_option_reflection_onupdate
        fk_constraint_option_reflection_ondelete_noaction
        fk_constraint_option_reflection_ondelete_restrict
        fk_constraint_option_reflection_onupdate_restrict
    """,
    "Hive shows a foreign key only as far as it refers to a primary key": """
        repeated_column_foreign_keys
    """,
    "Hive's foreign keys must refer to exactly the columns of a key": """
        repeated_remote_col_foreign_keys
    """,
    "Hive's constraints have no comments": "constraint_comment_reflection",
    "Hive has no temporary views": "temporary_views",
    "Hive lists temporary tables among the others, and marks none": "temp_table_names",
    "A table in Hive has at least one column": "reflect_tables_no_columns",
    "A table's name in Hive is ASCII": "unicode_ddl",
    "Hive keeps names in lower case": "denormalized_names",
    "Hive commits each statement, so it has no other level to compare with": """
        isolation_level autocommit skip_autocommit_rollback
    """,
    "A column's default in Hive cannot be arithmetic": "expression_server_defaults",
    "Hive has no RETURNING": "insert_returning update_returning delete_returning",
    "Hive's UPDATE and DELETE take one table, and no WITH": """
        update_from delete_from ctes_with_update_delete
    """,
    "Hive's LIMIT and OFFSET take only numbers": """
        sql_expression_limit_offset fetch_expression fetch_percent fetch_ties
        fetch_offset_with_options
    """,
    "Hive's window frames take only integers": "window_range_numeric window_range_non_numeric",
    "Hive has no DISTINCT ON": "supports_distinct_on",
}

# These are lacking only for the fixture that the tests of reflection share.
LACKS_IN_SHARED_FIXTURE = {
    "materialized_views": "the fixture puts an index on the view, and Hive has no indexes",
    "temp_table_reflection": "Hive lists temporary tables among the others, and marks none",
}
# These tests need something that the suite has no requirement for. They are run, and must fail.
FAILS = {
    "Hive has no recursive WITH": r"test_select_recursive_round_trip",
    "Hive keeps a constraint's name in lower case": (
        r"test_check_constraint_\w+\[\w+-My|_quoted_name\[(FK|PK|UQ|mixed)"
    ),
    "A column's name in Hive has no dot or colon": r"same_named_column\[.*[.:].*\]$",
    "Hive gives a result's names in lower case": (
        r"test_cols_driver_cols\[(?!not_use_driver_cols-core_select)"
    ),
    "Hive has no indexes": r"test_long_convention_name\[ix",
    "Hive generates no keys": r"test_insert_from_select_autoinc",
}
running = SimpleNamespace(test_class="")


class Requirements(SuiteRequirements):
    pass


for name in HAS.split():
    setattr(Requirements, name, property(lambda self: exclusions.open()))
for reason, names in LACKS.items():
    for name in names.split():
        closed = exclusions.skip_if(lambda: True, reason)
        setattr(Requirements, name, property(lambda self, closed=closed: closed))
for name, reason in LACKS_IN_SHARED_FIXTURE.items():
    closed = exclusions.skip_if(
        lambda: running.test_class.startswith("ComponentReflectionTest_"), reason
    )
    setattr(Requirements, name, property(lambda self, closed=closed: closed))
