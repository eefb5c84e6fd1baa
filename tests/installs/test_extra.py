from importlib import metadata

from bench.cli.main import main
from bench.runner import provenance, sources
from tests.installs.project import IMAGES


def test_without_it_the_image_sweep_is_refused_in_one_line(monkeypatch, tmp_path, capsys):
    def version(package):
        return metadata.version("not-installed" if package in IMAGES else package)

    for module in (sources, provenance):
        monkeypatch.setattr(module, "version", version)
    assert main(["+experiment=gto_images", "-m", f"out={tmp_path}"]) == 2
    (line,) = "".join(capsys.readouterr()).splitlines()
    assert "`images` extra" in line
    assert "pip install" in line
    assert not list(tmp_path.rglob("*.parquet"))
