"""The driver's access to object storage and to the Hugging Face Hub, for its workers."""

import importlib
import os
import sys
from pathlib import Path

_NO_METADATA = "AWS_EC2_METADATA_DISABLED"
_STORAGE_VARIABLES = (
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
    *("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION"),
    *("AWS_MAX_ATTEMPTS", "AWS_RETRY_MODE"),
)
_HUB_VARIABLES = (
    *("HF_ENDPOINT", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"),
    *("HF_HUB_DISABLE_IMPLICIT_TOKEN", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_XET"),
    *("HF_HUB_DOWNLOAD_TIMEOUT", "HF_HUB_ETAG_TIMEOUT"),
)


def avoid_metadata_service() -> None:
    """Keep the AWS library from asking the cloud's metadata address, unless the user allows it."""
    os.environ.setdefault(_NO_METADATA, "true")


class Credentials:
    """Made on the driver, and applied on each worker.

    Send it with the work, since the engines log their own settings and environments.

    Args:
        with_hub: Whether the workers load models, and so need the Hub's token and settings.
    """

    def __init__(self, with_hub: bool = False) -> None:
        self.variables = _read_variables(_STORAGE_VARIABLES)
        # "true" is only our default, and must not switch off a worker's own instance role.
        if os.environ.get(_NO_METADATA, "").lower() == "false":
            self.variables[_NO_METADATA] = "false"
        self._certificates = os.environ.get("AWS_CA_BUNDLE")
        self._hub_variables = _read_hub_variables() if with_hub else {}

    def apply(self) -> None:
        """Give this process the driver's access. What the driver did not set stays as it is."""
        os.environ.update(self.variables | self._hub_variables)
        avoid_metadata_service()
        if self._certificates and Path(self._certificates).is_file():
            os.environ.setdefault("AWS_CA_BUNDLE", self._certificates)
        # The Hub's library reads its settings on import, which unpickling the work may have caused.
        hub_settings = sys.modules.get("huggingface_hub.constants")
        if hub_settings and self._hub_variables:
            importlib.reload(hub_settings)


def _read_variables(names: tuple[str, ...]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}


def _read_hub_variables() -> dict[str, str]:
    """Return the Hub's settings, with the token of ``HF_TOKEN`` or of ``hf auth login``."""
    from huggingface_hub import get_token  # Slow to import.

    variables = _read_variables(_HUB_VARIABLES)
    if token := get_token():
        variables["HF_TOKEN"] = token
    return variables
