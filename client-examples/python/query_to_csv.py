"""Streams a query's result to standard output as CSV: query_to_csv.py grpc://HOST:PORT SQL."""

import csv
import os
import sys

from adbc_driver_flightsql import dbapi

url, sql = sys.argv[1:]
login = {"username": "root", "password": os.environ["SHEAF_PASSWORD"]}

with dbapi.connect(url, db_kwargs=login, autocommit=True) as sheaf, sheaf.cursor() as cursor:
    cursor.execute(sql)
    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(column[0] for column in cursor.description or [])
    output.writerows(cursor)
