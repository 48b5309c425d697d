# Join a running Ray cluster, and fill its GPUs or, if it has none, its CPUs.
address: ${oc.env:RAY_ADDRESS,auto}
spark_master: ${oc.env:SPARK_MASTER_URL,null}
