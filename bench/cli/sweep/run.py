"""`python -m bench +experiment=NAME -m`, and the same from Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import yaml

from bench.cli.report import Published, publish, show
from bench.cli.sweep.composer import Composer, resolved
from bench.cli.sweep.design import ArmDesign, Design, design_sweep
from bench.cli.sweep.launch.machine import limited_to
from bench.cli.sweep.plan import Plan, arm_config, forget_earlier_sweeps, plan_arm
from bench.cli.sweep.request import Request, parse_request
from bench.cli.sweep.schedule import asked_threads, list_jobs, prepare_launch, run_jobs
from bench.cli.sweep.suiting import require_suited, suited
from bench.cli.sweep.summary import summarise
from bench.cli.sweep.targets import importing_from
from bench.console import console
from bench.core.sweep import Arm, LeftOut, Sweep
from bench.data.series.inputs import Unavailable
from bench.errors import InputError
from bench.paper.load import load_paper
from bench.report.wording import printable
from bench.store.borrow import with_borrowed
from bench.store.manifest import write_manifest
from bench.store.provenance import now
from bench.store.store import Store
from bench.wording import counted


def main(arguments: list[str]) -> int:
    request = parse_request(arguments)
    if request.show_config:
        with _designed(request) as (design, composer):
            arms = [suited(arm, composer) for arm in design.arms]
        configs = {arm.label: arm_config(arm.config)[0] for arm in arms}
        print(yaml.safe_dump(configs, sort_keys=False), end="")
        return 0
    published = run_sweep(request)
    return 0 if published is None else show(published)


def run_sweep(
    request: Request, revise: Callable[[Design], Design] | None = None
) -> Published | None:
    """Plan a sweep, fit what the store lacks, and write its report.

    Returns None if the request is for some shards only, and others are unfinished. Raises
    `InputError` before any training for whatever can be refused. `revise` may rename the arms.
    """
    with _designed(request) as (design, composer), limited_to(asked_threads(design)):
        return _run(request, revise(design) if revise else design, composer)


@contextmanager
def _designed(request: Request) -> Iterator[tuple[Design, Composer]]:
    """Within the block, the user's code and data are read as they are now."""
    folders = [folder.resolve() for folder in (Path(), request.config_dir) if folder]
    with importing_from(folders):
        forget_earlier_sweeps(folders)
        composer = Composer(request.config_dir)
        yield design_sweep(request, composer), composer


def _run(request: Request, design: Design, composer: Composer) -> Published | None:
    started, out = now(), Path(str(resolved(design.config, "out")))
    name = f"{Path(design.experiment.name).name}-{datetime.now():%Y%m%d-%H%M%S-%f}"
    if design.experiment.paper:
        load_paper(design.experiment.paper)
    store = Store(out)
    plans, left_out = _plan(design, composer, store)
    results = {key: store.get(key) for plan in plans.values() for key in plan.keys}
    jobs = list_jobs(request, design, plans, [key for key in results if results[key] is None])
    launch = prepare_launch(design, jobs) if any(job.keys for job in jobs) else None
    try:
        store.root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to out={out}: {error.strerror}.") from None
    store.tidy()
    arms = [_arm(arm, plan, store) for arm, plan in plans.items()]

    failures: dict[str, str] = {}
    if launch is not None:
        fits = counted(sum(len(job.keys) for job in jobs), "fit")
        console.print(
            printable(f"{design.experiment.name}, profile {design.profile}: {fits} to run.")
        )
        failures = run_jobs(launch, jobs, composer, store, name, request.command)
        results = {key: result or store.get(key) for key, result in results.items()}
    missing = {key for key, result in results.items() if result is None}
    if missing and missing.isdisjoint(failures):
        console.print(
            f"This shard is done. The report waits for {len(missing)} fits of the others."
        )
        return None
    for number, plan in enumerate(plans.values()):
        causes = (failures[key] for key in plan.keys if key in missing and key in failures)
        own = [results[key] for key in plan.keys]
        arms[number] = arms[number].with_results(own, next(causes, None))
    sweep = Sweep(
        experiment=design.experiment,
        profile=design.profile,
        arms=tuple(arms),
        seed=next(iter(plans.values())).seed,
        command=request.command,
        started=started,
        own_data=design.own_data,
        changes=design.changes,
        left_out=left_out,
    )
    sweep, keys = with_borrowed(sweep, [plan.keys for plan in plans.values()], out)
    write_manifest(sweep, keys, out / name)
    return publish(sweep, out / name)


def _plan(
    design: Design, composer: Composer, store: Store
) -> tuple[dict[ArmDesign, Plan], tuple[LeftOut, ...]]:
    plans, left_out = {}, []
    for arm in design.arms:
        try:
            fitting = suited(arm, composer)
            plans[fitting] = plan_arm(fitting.config, store)
            require_suited(fitting, plans[fitting])
        except Unavailable as reason:
            left_out.append(LeftOut(arm.label, str(reason)))
    if not plans:
        raise InputError(left_out[0].reason)
    return plans, tuple(left_out)


def _arm(design: ArmDesign, plan: Plan, store: Store) -> Arm:
    # Reports get published, and the data folder's path usually names its owner.
    data = {key: value for key, value in plan.config["data"].items() if key != "data_dir"}
    summary = summarise(
        plan.dataset, store, resolved(design.config, "data_note"), design.is_control
    )
    return Arm(
        design.name, plan.protocol.name, design.choices, summary, plan.config | {"data": data}
    )
