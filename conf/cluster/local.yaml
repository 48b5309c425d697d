# Ray or Spark starts on this machine, and Ray uses its GPUs if it has any. null suits the nodes.
address: null
actors: null
gpus_per_actor: null
cpus_per_actor: null
spark_master: null
spark_cores: null
wait_seconds: 30
