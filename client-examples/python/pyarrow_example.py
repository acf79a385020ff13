"""Plain Flight, with no driver: pyarrow_example.py [URL]."""

import os
import sys

import pyarrow as pa
from pyarrow import flight

url = sys.argv[1] if len(sys.argv) > 1 else "grpc://127.0.0.1:9408"
client = flight.connect(url)
token = client.authenticate_basic_token("root", os.environ["SHEAF_PASSWORD"])
login = flight.FlightCallOptions(headers=[token])
client.do_get(flight.Ticket("DROP TABLE IF EXISTS example_levels"), login).read_all()

levels = pa.table({"tank": ["a", "b"], "litres": [310, 42]})
path = flight.FlightDescriptor.for_path("main", "example_levels")
writer, _ = client.do_put(path, levels.schema, login)
writer.write_table(levels)
writer.close()
low = client.do_get(flight.Ticket("SELECT tank FROM example_levels WHERE litres < 100"), login)
print(low.read_all().to_pylist())
