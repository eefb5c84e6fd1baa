"""`python -m bench check`: the regression gate."""

import argparse
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from joblib import cpu_count

from bench.check import views
from bench.check.case import find_cases
from bench.check.rerun import rerun
from bench.console import console
from bench.errors import InputError
from bench.files import write_text
from bench.options import check_whole


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)
    junit, summary = options.out / "junit.xml", options.out / "summary.md"
    for stale in (junit, summary):  # First, so that no way of failing leaves an earlier pass.
        stale.unlink(missing_ok=True)
    check_whole("--jobs", options.jobs)
    cases = find_cases(options.cases)
    if options.data_dir is None and all(case.settings.real_data for case in cases):
        raise InputError("every case needs real data, so nothing would be checked: add --data-dir.")
    options.out.mkdir(parents=True, exist_ok=True)

    run_case = partial(rerun, data_dir=options.data_dir, out=options.out, update=options.update)
    runs = []
    try:
        with ThreadPoolExecutor(options.jobs) as pool:
            for run in pool.map(run_case, cases):
                print(views.text(run), flush=True)
                runs.append(run)
    except KeyboardInterrupt:
        console.print("Stopped. The check is incomplete, and starts afresh next time.")
        return 130
    write_text(junit, views.junit(runs))
    write_text(summary, views.markdown(runs))
    print(f"{views.total(runs)} JUnit, a summary and each report are in {options.out}")
    return int(any(run.failed for run in runs))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m bench check",
        description="Rerun small sweeps, and compare them with their frozen results.",
        epilog="Exit status: 0 nothing moved; 1 something moved or failed; 2 unusable input.",
    )
    parser.add_argument(
        "cases",
        nargs="*",
        metavar="CASE",
        help="a shipped case's name, your own case's YAML or a folder of them; default all shipped",
    )
    parser.add_argument("--update", action="store_true", help="rewrite the expectations")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="run the real-data cases too")
    parser.add_argument(
        "--out", type=Path, default=Path("outputs/check"), metavar="DIR", help="default %(default)s"
    )
    parser.add_argument(
        "--jobs", type=int, default=min(cpu_count(), 4), metavar="N", help="cases at a time"
    )
    return parser
