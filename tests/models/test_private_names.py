"""Each of these is used in one place, and a new release of its library may move it."""

import torch
from pytorch_lightning import Trainer


def test_lightning_still_asks_for_the_signal_handlers_by_this_name():
    # training/trainer.py replaces it, which would go unnoticed if it were gone.
    trainer = Trainer(accelerator="cpu", logger=False, enable_checkpointing=False)
    assert isinstance(trainer._signal_connector._get_current_signal_handlers(), dict)


def test_torch_still_says_whether_the_cpu_has_bfloat16():
    assert torch.cpu._is_avx512_bf16_supported() in (True, False)


def test_torch_still_has_onednns_matrix_product():
    assert hasattr(torch.ops.mkldnn, "_linear_pointwise") == torch.backends.mkldnn.is_available()
