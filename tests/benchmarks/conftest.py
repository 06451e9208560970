import pytest

from benchmarks.quality.__main__ import main


@pytest.fixture
def benchmark(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pair.toml").write_text(models.config())
    return lambda *more: main(["--config", "pair.toml", "--out", "out", *more])


@pytest.fixture
def table(benchmark, tmp_path):
    """Debate one design's sound copy, then its twin, and return the summary's rows."""

    def run(case="parking-refunds", code=0):
        assert benchmark("--case", case, "--yes") == code
        lines = (tmp_path / "out/summary.md").read_text().split("\n")
        rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")]
        return {row[0].partition(" (")[0]: row[1:] for row in rows}

    return run
