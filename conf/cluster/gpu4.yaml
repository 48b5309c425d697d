# Four actors, each pinned to its own GPU.
actors: 4
gpus_per_actor: 1
