# infra/kubernetes/cronjob.yaml: both engines inside one pod of eight CPUs.
actors: 4
cpus_per_actor: 2
gpus_per_actor: 0
spark_cores: 8
