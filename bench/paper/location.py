"""Where the paper that an experiment names is."""

from pathlib import Path

from bench.paper.load import shipped_papers
from bench.paths import user_path


def located(paper: str | None, named_in: Path | None) -> str | None:
    """A shipped paper's name as it is, and a file's full path.

    A relative path is tried beside the experiment's file `named_in`, in the config folder above
    that, and in the current folder. `named_in` is None for a path on the command line.
    """
    if not paper or paper in shipped_papers():
        return paper
    folders = named_in.parents[:2] if named_in else ()
    files = (folder / user_path(paper) for folder in (*folders, Path()))
    # A paper and its experiment may well share a name.
    return next((str(f.resolve()) for f in files if f.is_file() and f != named_in), paper)
