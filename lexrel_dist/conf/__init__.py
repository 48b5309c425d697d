"""In a checkout, this makes ``lexrel_dist.conf`` stand for the top-level ``conf/`` folder.

A wheel has that folder's files here instead, as ``package-dir`` in pyproject.toml says. But
``python -m`` imports from the working folder first, so a checkout needs them too.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

_spec = spec_from_file_location(__name__, Path(__file__).parents[2] / "conf" / "__init__.py")
assert _spec is not None
sys.modules[__name__] = module_from_spec(_spec)
