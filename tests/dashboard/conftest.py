from types import SimpleNamespace

import pytest

from dashboard.command.main import main


@pytest.fixture
def mdds(capsys, tmp_path, monkeypatch):
    """Run the command in a folder and a workspace of its own. Keyword arguments are files to make first."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
        status = main([*map(str, arguments), "--workspace", "kept"])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
