"""The manifests against their schemas, and their commands against the jobs' own keys."""

import os
import re
import shlex
import tomllib
from pathlib import Path

import jsonschema
import kubernetes_validate
import pytest
import yaml
from kubeflow_spark_api.models import SparkV1beta2SparkApplication

from jobs.catalogue import JOBS
from lexrel_dist import extras
from lexrel_dist.cli.config import Command
from lexrel_dist.files.locations import Location
from tests.support.jobs import ROOT

KUBERNETES = "1.33"


def manifests(name):
    return list(yaml.safe_load_all((ROOT / f"infra/kubernetes/{name}.yaml").read_text()))


def cluster_of(job, *arguments):
    return JOBS[job].configure(Command.parse(arguments))["cluster"]


def test_the_cronjob(tmp_path):
    settings, cronjob = manifests("cronjob")
    for each in (settings, cronjob):
        kubernetes_validate.validate(each, KUBERNETES, strict=True)
    (tmp_path / "nightly.yaml").write_text(settings["data"]["nightly.yaml"])
    pod = cronjob["spec"]["jobTemplate"]["spec"]["template"]["spec"]
    (nightly,), (prune,) = pod["initContainers"], pod["containers"]
    night, pruning = (
        [a.replace("/etc/lexrel", str(tmp_path)) for a in c["args"]] for c in (nightly, prune)
    )
    cluster, cpus = cluster_of(*night[1:]), int(nightly["resources"]["limits"]["cpu"])
    assert cluster["actors"] * cluster["cpus_per_actor"] == cluster["spark_cores"] == cpus
    assert JOBS[pruning[1]].configure(Command.parse(pruning[2:]))["store"] == "s3://lexrel/store"


def test_the_rayjob():
    (job,) = manifests("rayjob")
    head, (workers,) = map(job["spec"]["rayClusterSpec"].get, ("headGroupSpec", "workerGroupSpecs"))
    for group in (head, workers):
        pod = {"apiVersion": "v1", "kind": "PodTemplate", "template": group["template"]}
        kubernetes_validate.validate(pod, KUBERNETES, strict=True)
    cluster = cluster_of(*shlex.split(job["spec"]["entrypoint"])[1:])
    gpus = workers["template"]["spec"]["containers"][0]["resources"]["limits"]["nvidia.com/gpu"]
    assert (cluster["actors"], cluster["gpus_per_actor"]) == (workers["replicas"], gpus) == (4, 1)


def test_the_sparkapplication():
    (application,) = manifests("sparkapplication")
    # The operator's own model drops a key that it does not know.
    assert SparkV1beta2SparkApplication.from_dict(application).to_dict() == application
    job = Path(application["spec"]["mainApplicationFile"]).stem
    assert cluster_of(job, *application["spec"]["arguments"])["spark_master"] == "submitted"


def test_the_driver_starts_as_many_threads_as_its_pod_may_use():
    night = manifests("cronjob")[1]["spec"]["jobTemplate"]["spec"]["template"]["spec"]
    head = manifests("rayjob")[0]["spec"]["rayClusterSpec"]["headGroupSpec"]["template"]["spec"]
    for container in (*night["initContainers"], *head["containers"]):
        sources = {each["name"]: each["valueFrom"]["resourceFieldRef"] for each in container["env"]}
        assert (
            sources["OMP_NUM_THREADS"] == sources["NUMBA_NUM_THREADS"] == {"resource": "limits.cpu"}
        )
        assert container["resources"]["limits"]["cpu"]


def test_compose_builds_one_image_once_and_pulls_none():
    services = yaml.safe_load((ROOT / "infra/compose.yaml").read_text())["services"]
    (build,) = (each["build"] for each in services.values() if "build" in each)
    assert len({(each["image"], each["pull_policy"]) for each in services.values()}) == 1
    assert services["minio"]["pull_policy"] == "never"
    minio = f"/usr/local/{extras.TOOLS.name}/{build['args']['TOOLS']}/bin/minio"
    assert minio in shlex.split(services["minio"]["command"][-1])


def test_the_images_have_the_version_of_the_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    texts = [file.read_text() for file in (ROOT / "infra").rglob("*") if file.is_file()]
    assert set(re.findall(r"lexrel-dist:([\d.]+)", "".join(texts))) == {version}


def closed(schema):
    """A definition lets unknown keys through, and so would miss a misspelt one."""
    if not isinstance(schema, dict):
        return schema
    is_object = schema.get("type") == "object" and "properties" in schema
    inside = {key: closed(value) for key, value in schema.items()}
    return inside | {"additionalProperties": False} if is_object else inside


@pytest.mark.skipif(
    "CRDS" not in os.environ, reason="needs CRDS=FOLDER of the operators' definitions"
)
@pytest.mark.parametrize("name", ["rayjob", "sparkapplication"])
def test_against_the_operators_definitions(name):
    (file,), (manifest,) = Path(os.environ["CRDS"]).glob(f"*{name}s*"), manifests(name)
    with Location.parse(str(file)).open() as stream:
        versions = yaml.safe_load(stream)["spec"]["versions"]
    (version,) = (each for each in versions if manifest["apiVersion"].endswith(f"/{each['name']}"))
    jsonschema.validate(manifest, closed(version["schema"]["openAPIV3Schema"]))
