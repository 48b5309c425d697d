# infra/compose.yaml, from its ray-head container.
address: auto
spark_master: spark://spark-master:7077
wait_seconds: 120
