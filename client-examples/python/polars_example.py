"""Writes a polars frame, and reads a query into another."""

import polars as pl

from connecting import connect_as_told

with connect_as_told() as sheaf:
    posts = pl.DataFrame({"id": [1, 2], "tags": [["red", "new"], ["new"]]})
    posts.write_database("example_posts", sheaf, if_table_exists="replace")
    counts = pl.read_database("SELECT id, cardinality(tags) AS tags FROM example_posts", sheaf)
    print(counts.sort("id").to_dicts())
