"""The driver's access to object storage, for workers that have none of their own."""

import os

_VARIABLES = (
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"),
    *("AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION", "AWS_DEFAULT_REGION"),
    *("AWS_EC2_METADATA_DISABLED", "AWS_MAX_ATTEMPTS", "AWS_RETRY_MODE"),
)


class Credentials:
    """They travel with the work, since the engines log their own settings and environments."""

    def __init__(self) -> None:
        self.variables = {name: os.environ[name] for name in _VARIABLES if name in os.environ}
