"""Writes a pandas frame, and reads a query into another."""

import pandas as pd

from connecting import connect_as_told

with connect_as_told() as sheaf:
    trips = pd.DataFrame({"city": ["Lima", "Oslo", "Lima"], "km": [12.5, 3.0, 7.5]})
    trips.to_sql("example_trips", sheaf, schema="main", index=False, if_exists="replace")
    totals = pd.read_sql("SELECT city, sum(km) AS km FROM example_trips GROUP BY 1", sheaf)
    print(totals.sort_values("city").to_dict("records"))
