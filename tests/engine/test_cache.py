import os

from ftsim.engine.compiler import cache_folder


def test_only_our_own_long_unused_folders_are_deleted(tmp_path, monkeypatch):
    for name in ("old/ftsim-last-used", "recent/ftsim-last-used", "theirs/notes.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
        if not name.startswith("recent"):
            os.utime(tmp_path / name, (0, 0))
    monkeypatch.setenv("FTSIM_CACHE", str(tmp_path))
    ours = cache_folder.__wrapped__()
    assert {path.name for path in tmp_path.iterdir()} == {"recent", "theirs", ours.name}
