import os

import pytest

from ftsim.engine.native import cache
from ftsim.engine.native.cache import cache_folder
from ftsim.engine.native.compiler import compiled
from ftsim.engine.native.meaning import meaning_of
from tests.doctrine.own import rows, write


def test_only_our_own_long_unused_folders_are_deleted(tmp_path, monkeypatch):
    for name in ("old/ftsim-last-used", "recent/ftsim-last-used", "theirs/notes.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
        if not name.startswith("recent"):
            os.utime(tmp_path / name, (0, 0))
    monkeypatch.setenv("FTSIM_CACHE", str(tmp_path))
    ours = cache_folder.__wrapped__()
    assert {path.name for path in tmp_path.iterdir()} == {"recent", "theirs", ours.name}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("FTSIM_CACHE", str(tmp_path))
    ours = cache_folder.__wrapped__()
    monkeypatch.setattr(cache, "cache_folder", lambda: ours)
    return ours


def double(number):
    return 2 * number


def is_loaded_from_the_cache():
    function = compiled(double, "a key that is long " * 20)
    assert function(21) == 42
    return bool(function.stats.cache_hits)


@pytest.mark.parametrize(
    "damage",
    [
        lambda kept: b"",
        lambda kept: kept[:-5],
        lambda kept: b"garbage" * 100,
        lambda kept: kept[:-9] + bytes([kept[-9] ^ 1]) + kept[-8:],
    ],
)
def test_a_damaged_cache_is_made_again(folder, damage):
    meaning = meaning_of.__wrapped__("x = 1")
    assert [is_loaded_from_the_cache() for _ in range(2)] == [False, True]
    for path in folder.iterdir():
        path.write_bytes(damage(path.read_bytes() or b"-" * 9))
    assert [is_loaded_from_the_cache() for _ in range(2)] == [False, True]
    assert meaning_of.__wrapped__("x = 1") == meaning


def test_paths_in_the_cache_are_short_whatever_a_doctrine_is_called(here):
    """Windows allows 260 characters, of which the cache's own place takes about 60."""
    rows(write(f"{'far' * 30}/{'long' * 20}.py", plain=False))
    root = cache_folder().parent
    assert max(len(str(path.relative_to(root))) for path in cache_folder().rglob("*")) <= 40
