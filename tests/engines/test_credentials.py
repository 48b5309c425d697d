"""What a worker's environment becomes. No test here opens a connection."""

import os
from unittest.mock import patch

import pytest

from lexrel_dist.engines.credentials import Credentials, avoid_metadata_service

NO_METADATA = "AWS_EC2_METADATA_DISABLED"


def environment_of_worker(drivers, workers):
    with patch.dict(os.environ, drivers, clear=True):
        avoid_metadata_service()
        credentials = Credentials()
    with patch.dict(os.environ, workers, clear=True):
        credentials.apply()
        return dict(os.environ)


@pytest.mark.parametrize(
    ("drivers", "workers", "expected"),
    [
        ({}, {}, "true"),
        ({}, {NO_METADATA: "false"}, "false"),
        ({NO_METADATA: "false"}, {NO_METADATA: "true"}, "false"),
    ],
)
def test_a_worker_may_use_its_role_only_if_someone_has_said_so(drivers, workers, expected):
    assert environment_of_worker(drivers, workers)[NO_METADATA] == expected


def test_certificates_are_named_only_to_a_worker_that_has_the_file(tmp_path):
    drivers = {"AWS_CA_BUNDLE": str(tmp_path / "ca.pem")}
    assert "AWS_CA_BUNDLE" not in environment_of_worker(drivers, {})
    (tmp_path / "ca.pem").touch()
    assert environment_of_worker(drivers, {}).items() >= drivers.items()
