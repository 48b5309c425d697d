# One actor on one GPU. Add cluster.address=HOST:PORT to run it on an existing cluster.
actors: 1
gpus_per_actor: 1
