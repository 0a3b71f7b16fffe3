"""Read Apache Hive into Ray Data, and write it back.

from hive_reader.ray import read_hive

orders = read_hive("sales.orders", url="jdbc:hive2://hs2.example.com:10000").materialize()
"""

try:
    import ray.data  # noqa: F401
except ImportError as error:
    raise ImportError("hive_reader.ray needs Ray Data; run `pip install 'ray[data]'`") from error

from ._catalog import MetastoreCatalog
from ._datasink import IcebergDatasink
from ._read import read_hive
from ._write import write_hive

__all__ = ["IcebergDatasink", "MetastoreCatalog", "read_hive", "write_hive"]
