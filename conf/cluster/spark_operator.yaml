# infra/kubernetes/sparkapplication.yaml, or any spark-submit, which chooses the master.
spark_master: submitted
wait_seconds: 600
