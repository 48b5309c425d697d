# Join a standalone Spark master. cluster.spark_master=spark://HOST:PORT names another.
spark_master: ${oc.env:SPARK_MASTER_URL,spark://127.0.0.1:7077}
