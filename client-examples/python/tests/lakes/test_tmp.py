def test_h(spark):
    spark.run("CREATE DATABASE IF NOT EXISTS hudi")
    import time
    for q in ["CREATE TABLE hudi.m USING hudi PARTITIONED BY (kind) TBLPROPERTIES (type='mor', primaryKey='id', orderingFields='v', 'hoodie.metadata.enable'='false','hoodie.embed.timeline.server'='false') AS SELECT id, 1 AS v, id%2 AS kind FROM range(100)","UPDATE hudi.m SET v = 2 WHERE id < 10","DELETE FROM hudi.m WHERE id = 50"]:
        t=time.time(); spark.run(q); print(time.time()-t)
    assert spark.table("hudi.m").num_rows==99
