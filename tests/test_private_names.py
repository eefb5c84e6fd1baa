"""A library's private names can move in any release, so each library's are in one file."""

import ast
import signal

import torch
from pytorch_lightning import Trainer

from bench.models import lightgbm_internals, lightning_internals, torch_internals
from bench.models.training.adam import KerasAdam
from bench.resources import PACKAGE

LIBRARIES = ("lightgbm", "lightning", "torch")
HOMES = {"config/internals.py", *(f"models/{name}_internals.py" for name in LIBRARIES)}
# In the public references of Python and of scikit-learn, in spite of their spelling.
DOCUMENTED = {"_exit", "_asdict", "_replace", "_fields", "_safe_indexing"}


def defined(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(getattr(node, "ctx", None), ast.Store):
        yield getattr(node, "attr", None) or getattr(node, "id", None)


def used(node):
    if isinstance(node, ast.Attribute):
        yield node.attr
    elif isinstance(node, ast.Import | ast.ImportFrom):
        for name in (getattr(node, "module", None) or "", *(alias.name for alias in node.names)):
            yield from name.split(".")


def test_no_other_file_uses_a_private_name_that_is_not_ours():
    nodes = {
        path.relative_to(PACKAGE).as_posix(): list(ast.walk(ast.parse(path.read_bytes())))
        for path in PACKAGE.rglob("*.py")
    }
    ours = {name for own in nodes.values() for node in own for name in defined(node)} | DOCUMENTED
    found = {
        (file, name)
        for file, own in nodes.items()
        for node in own
        for name in used(node)
        if name.startswith("_") and not name.endswith("__") and name not in ours
    }
    assert {file for file, _ in found} == HOMES, sorted(found)


def test_lightgbm_still_lists_its_parameters_and_their_aliases():
    assert {"num_leaves", "max_leaf", "min_data"} <= set(lightgbm_internals.parameter_names())


def test_torch_still_tells_of_bfloat16_and_multiplies_through_onednn():
    assert torch_internals.cpu_has_bfloat16() in (True, False)
    if torch.backends.mkldnn.is_available():
        left, right, bias = torch.randn(3, 4), torch.randn(5, 4), torch.randn(5)
        found = torch_internals.onednn_linear(left, right, bias)
        torch.testing.assert_close(found, left @ right.T + bias)


def test_lightning_still_asks_that_method_which_signals_to_reset():
    trainer = Trainer(accelerator="cpu", logger=False, enable_checkpointing=False)
    lightning_internals.leave_signals_alone(trainer)
    trainer._signal_connector.register_signal_handlers()
    try:
        assert list(trainer._signal_connector._original_handlers) == [signal.SIGTERM]
    finally:
        trainer._signal_connector.teardown()


def test_an_optimizer_that_is_never_captured_skips_torchs_check(monkeypatch):
    checked, weight = [], torch.nn.Parameter(torch.ones(1))
    name = "_accelerator_graph_capture_health_check"
    monkeypatch.setattr(torch.optim.Optimizer, name, lambda optimizer: checked.append(optimizer))
    plain = torch.optim.Adam([weight])
    for optimizer in (plain, KerasAdam([weight], 0.1)):
        optimizer.step()
    assert checked == [plain]
