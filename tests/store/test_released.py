"""What earlier releases stored opens whole, in its store and as a copy that stands alone."""

import json
import tarfile

import pytest

from bench.cli.main import main


def scores(folder):
    """Intervals are left out, as a later release may compute better ones."""
    report = json.loads((folder / "report.json").read_bytes())
    assert report["arms"] and not report["failures"]
    return {
        (arm["protocol"], arm["name"], name): value
        for arm in report["arms"]
        for name, value in [
            ("splits", arm["splits"]),
            *((metric, found["value"]) for metric, found in arm["metrics"].items()),
        ]
    }


def verdicts(folder):
    report = json.loads((folder / "report.json").read_bytes())
    judged = report["verdicts"] or {"tables": [], "claims": []}
    rows = [row for table in judged["tables"] for row in table["rows"]]
    return [
        [(row["published_arm"], row["sound_arm"]) for row in rows],
        [(each["comes_back"]["status"], each["holds"]["status"]) for each in rows],
        [(each["comes_back"]["status"], each["holds"]["status"]) for each in judged["claims"]],
    ]


def test_each_released_sweep_gives_the_scores_and_verdicts_of_its_report(
    released_results, tmp_path
):
    releases = sorted(released_results.glob("*-outputs.tar.gz"))
    assert releases
    for release in releases:
        root = tmp_path / release.name
        with tarfile.open(release) as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                (root / member.name).parent.mkdir(parents=True, exist_ok=True)
                (root / member.name).write_bytes(archive.extractfile(member).read())
        expected = {path.parent: scores(path.parent) for path in root.glob("outputs/*/report.json")}
        judged = {folder: verdicts(folder) for folder in expected}
        assert expected
        for folder in expected:
            (folder / "report.json").unlink()
        assert main(["report", str(root / "outputs")]) == 0
        assert {folder: verdicts(folder) for folder in expected} == judged
        for folder, then in expected.items():
            assert main(["report", str(folder), "--to", str(root / folder.name)]) == 0
            for now in (scores(folder), scores(root / folder.name)):
                assert {name: now.get(name) for name in then} == pytest.approx(then, abs=1e-12)
