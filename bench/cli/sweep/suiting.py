"""Whether an arm's steps can take its data, judged without importing them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bench.cli.sweep.composer import Composer, resolved
from bench.cli.sweep.design import ArmDesign
from bench.cli.sweep.job import STEP_OF_GROUP
from bench.cli.sweep.plan import Plan, arm_config, load_data
from bench.cli.sweep.request import quote
from bench.core.dataset import Dataset
from bench.errors import InputError
from bench.store.keys import targets
from bench.wording import listed

TABLE, SERIES, IMAGES, SCANS = "a table", "region series", "images", "scans"
ARRAYS = "an array of more than two axes"
# What the code under each prefix takes. The first match counts, and other code is not judged.
_TAKES: dict[tuple[str, ...], tuple[str, ...]] = {
    ("sklearn.dummy", "sklearn.preprocessing.Function", "sklearn.preprocessing._function"): (),
    ("bench.models.connectome.steps.BestEdges", "bench.models.scalers"): (TABLE,),
    ("sklearn.", "lightgbm.", "bench.models.boosting"): (TABLE,),
    ("bench.models.Fuzzy", "bench.models.fuzzy"): (TABLE,),
    ("bench.models.Weka", "bench.models.weka"): (TABLE,),
    ("bench.models.CNNG", "bench.models.cnng"): (SCANS,),
    ("bench.models.Transfer", "bench.models.transfer"): (IMAGES,),
    ("bench.models.connectome",): (SERIES,),
    ("bench.models.coarse",): (IMAGES, SCANS),
}
# The scale step that makes a table of other data, and what the table then holds.
_TO_TABLE = {
    SERIES: ("edges", "the correlation of each pair of regions"),
    IMAGES: ("coarse", "each image's mean colours in a coarse grid"),
    SCANS: ("coarse", "each scan's mean and standard deviation over time, in a coarse grid"),
}


def suited(arm: ArmDesign, composer: Composer) -> ArmDesign:
    """The arm with the scale step that its data needs, if the experiment leaves that open.

    Only then is the data loaded.
    """
    if not _scale_is_open(arm):
        return arm
    parts = arm_config(arm.config)[0]
    form = _form(load_data(parts["data"]))
    if form == TABLE:
        return arm
    takes_table = _takes(parts["model"]) == (TABLE,)
    return _rescaled(arm, _TO_TABLE.get(form) if takes_table else None, composer)


def require_suited(arm: ArmDesign, plan: Plan) -> None:
    """Refuse a step that is known to take other data."""
    form = _form(plan.dataset)
    for group in (group for group in STEP_OF_GROUP if group in plan.config):
        takes = _takes(plan.config[group])
        if takes and form not in takes and (form != ARRAYS or takes == (TABLE,)):
            raise InputError(_mismatch(f"{group}={arm.choices.get(group, '')}", takes, form))
        if takes != (TABLE,):  # A scaler hands on a table. What other steps hand on is unknown.
            break


def _scale_is_open(arm: ArmDesign) -> bool:
    named = any(text.lstrip("+~").startswith("scale") for text in arm.overrides)
    default = resolved(arm.config, "scale_for_tables_only")
    return not named and default is not None and arm.choices.get("scale") == default


def _rescaled(arm: ArmDesign, to_table: tuple[str, str] | None, composer: Composer) -> ArmDesign:
    choices = {group: option for group, option in arm.choices.items() if group != "scale"}
    added = ["~scale"]
    if to_table:
        choices["scale"], holds = to_table
        note = f"A model that takes a table was given {holds} (scale={choices['scale']})."
        note = " ".join(filter(None, [resolved(arm.config, "data_note"), note]))
        added = [f"scale={choices['scale']}", f"data_note={quote(note)}"]
    overrides = [*arm.overrides, *added]
    return replace(arm, choices=choices, overrides=overrides, config=composer.compose(overrides))


def _form(dataset: Dataset) -> str:
    shape = dataset.features.shape[1:]
    if len(shape) == 3 and shape[-1] == 3:
        return IMAGES
    return {0: SERIES, 1: TABLE, 4: SCANS}.get(len(shape), ARRAYS)


def _takes(step: Mapping[str, Any]) -> tuple[str, ...]:
    """Nothing if it is unknown, or if the parts of a pipeline differ in it."""
    # An estimator that was built in Python lists its classes, as its `_target_` only fetches it.
    names = step["classes"] if step["_target_"].startswith("bench.api.") else targets(step)
    found = {next((v for k, v in _TAKES.items() if name.startswith(k)), ()) for name in names}
    return found.pop() if len(found) == 1 else ()


def _mismatch(step: str, takes: tuple[str, ...], form: str) -> str:
    remedy = "Name another model, or none in +experiment=custom for a baseline."
    if form == ARRAYS:
        remedy = "Reshape it to (samples, columns)."
    elif takes == (TABLE,):
        remedy = f"scale={_TO_TABLE[form][0]} makes a table of them."
        remedy += " scale=null leaves them as they are." * step.startswith("scale")
    return f"{step} takes {listed(takes, 'or')}, but the data is {form}. {remedy}"
