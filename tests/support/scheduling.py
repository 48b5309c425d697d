"""The order of the tests, the groups that pytest-xdist keeps on one worker, and the quick tier."""

from pathlib import Path

import pytest

from tests.support.browser import needs_browser

TESTS = Path(__file__).parents[1]
# The tests that use one of these fixtures run together, so that its engine starts only once.
ENGINES = ("ray_address", "spark")
# Files whose tests start processes, train, run real models or try many cases. The longest come
# first, so that no worker is left with one of them at the end.
SLOW_FILES = (
    "benchmarks/test_commands.py",
    "cli/test_manual.py",
    "hypernymy/test_training.py",
    "engines/test_spark.py",
    "cli/test_install.py",
    "releases/test_nightly.py",
    "pipelines/test_pair_pipeline.py",
    "models/test_models.py",
    "hypernymy/test_discovery.py",
    "pipelines/test_night_costs.py",
    "pipelines/test_score_jobs.py",
    "pipelines/test_taxonomy_job.py",
    "hypernymy/test_learned.py",
    "pipelines/test_recovery.py",
    "hypernymy/test_growing.py",
    "store/test_segments.py",
    "mwe/test_checking.py",
    "api/test_expressions.py",
    "hypernymy/test_base_terms.py",
    "files/test_bad_input.py",
    "engines/test_small_jobs.py",
    "engines/test_processes.py",
    "cli/test_start_up.py",
    "cli/test_extending.py",
    "hypernymy/test_dataset_building.py",
    "pipelines/test_glossary_jobs.py",
    "pipelines/test_translators_files.py",
    "pipelines/test_counting_at_scale.py",
)


def find_group(item):
    """Return the engine that a test needs, or else its file, whose fixtures its tests share."""
    engines = [name for name in ENGINES if name in item.fixturenames]
    return engines[0] if engines else item.path.relative_to(TESTS.parent).as_posix()


def schedule(items):
    """Put each test in its group, mark the slow ones, and move their groups to the front."""
    first = [*ENGINES, *(f"tests/{file}" for file in SLOW_FILES)]
    ranks = {group: rank for rank, group in enumerate(first)}
    for item in items:
        group = find_group(item)
        item.add_marker(pytest.mark.xdist_group(Path(group).stem))
        if group in ranks or needs_browser.mark in item.iter_markers():
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: ranks.get(find_group(item), len(ranks)))
