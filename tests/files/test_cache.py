"""The user's cache gives back what was made, and a fault in it costs only time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel_dist.files.cache import TextMap, find_cache, recall


@pytest.fixture
def made(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    return []


def ask(made, size=3):
    def make():
        made.append(size)
        return {"first": np.arange(size), "second": np.ones(2, np.float16)}

    arrays = recall("numbers-1", [size], make)
    assert {name: each.tolist() for name, each in arrays.items()} == {
        "first": list(range(size)),
        "second": [1, 1],
    }


def test_an_entry_is_made_once_for_each_identity(made):
    for size in (3, 4, 3, 4):
        ask(made, size)
    assert made == [3, 4]
    assert len(list(find_cache().glob("*/*"))) == 2


def test_no_damage_to_an_entry_changes_what_is_recalled(made):
    ask(made)
    (file,) = find_cache().glob("*/*")
    whole = file.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x15]) + whole[at + 1 :]):
            file.write_bytes(damaged)
            ask(made)
    assert len(made) > len(whole)


def test_a_cache_that_cannot_be_written_is_done_without(made):
    find_cache().write_text("This is a file.")
    ask(made)
    ask(made)
    assert made == [3, 3]


def test_the_cache_is_among_the_users_others(monkeypatch, tmp_path):
    monkeypatch.delenv("LEXREL_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert find_cache() == tmp_path / "lexrel-dist"


TEXTS = st.text("ab\t\nÿþ日", max_size=3)


@given(st.dictionaries(TEXTS, TEXTS, max_size=40), TEXTS)
def test_a_text_map_is_the_dict_that_it_was_made_from(texts, key):
    packed = TextMap(TextMap.pack(texts))
    assert dict(packed) == texts
    assert (packed.get(key), len(packed)) == (texts.get(key), len(texts))
