# Ray starts on this machine, and uses its GPUs if it has any. null suits the nodes.
address: null
actors: null
gpus_per_actor: null
cpus_per_actor: null
wait_seconds: 30
