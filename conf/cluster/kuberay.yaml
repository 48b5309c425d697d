# infra/kubernetes/rayjob.yaml. GPU nodes may take minutes to start.
address: auto
actors: 4
gpus_per_actor: 1
wait_seconds: 900
