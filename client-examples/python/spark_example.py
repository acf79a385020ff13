"""Spark through the connector: spark-submit --jars sheaf-spark.jar spark_example.py [URL]."""

import sys

from pyspark.sql import SparkSession

url = sys.argv[1] if len(sys.argv) > 1 else "grpc://127.0.0.1:9408"
spark = (
    SparkSession.builder.config("spark.sql.catalog.sheaf", "dev.sheaf.spark.SheafCatalog")
    .config("spark.sql.catalog.sheaf.url", url)
    .getOrCreate()
)
clicks = spark.range(1000).selectExpr("id", "id % 3 AS page")
clicks.writeTo("sheaf.main.example_clicks").createOrReplace()
pages = spark.sql("SELECT page, count(*) FROM sheaf.main.example_clicks WHERE id > 9 GROUP BY 1")
print(sorted(tuple(row) for row in pages.collect()))
