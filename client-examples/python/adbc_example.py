"""Loads an Arrow table and runs a query with a parameter: adbc_example.py [grpc://HOST:PORT]."""

import os
import sys

import pyarrow as pa
from adbc_driver_flightsql import dbapi

url = sys.argv[1] if len(sys.argv) > 1 else "grpc://127.0.0.1:9408"
login = {"username": "root", "password": os.environ["SHEAF_PASSWORD"]}

with dbapi.connect(url, db_kwargs=login, autocommit=True) as sheaf, sheaf.cursor() as cursor:
    readings = pa.table({"city": ["Lima", "Oslo", "Lima"], "degrees": [19, 4, 23]})
    cursor.adbc_ingest("example_readings", readings, mode="replace")
    cursor.execute("SELECT max(degrees) AS high FROM example_readings WHERE city = ?", ["Lima"])
    print(cursor.fetch_arrow_table().to_pylist())
