"""Which storage errors are worth another attempt, on either engine."""

import errno

from botocore import exceptions as aws

_LASTING_ERRORS = (
    FileExistsError,
    FileNotFoundError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
)
_LASTING_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.ENAMETOOLONG)


def may_pass(error: Exception) -> bool:
    """Tell whether an error is one of storage that might be gone at the next attempt."""
    if isinstance(error, OSError):
        return not isinstance(error, _LASTING_ERRORS) and error.errno not in _LASTING_CODES
    return isinstance(error, aws.ConnectionError | aws.HTTPClientError | aws.IncompleteReadError)
