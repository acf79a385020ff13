"""Loads an Arrow table and runs a query with a parameter."""

import pyarrow as pa

from connecting import connect_as_told

with connect_as_told() as sheaf, sheaf.cursor() as cursor:
    readings = pa.table({"city": ["Lima", "Oslo", "Lima"], "degrees": [19, 4, 23]})
    cursor.adbc_ingest("example_readings", readings, mode="replace")
    cursor.execute("SELECT max(degrees) AS high FROM example_readings WHERE city = ?", ["Lima"])
    print(cursor.fetch_arrow_table().to_pylist())
