"""A torch device named "simulated", for testing GPU code where there is no GPU.

It computes on the CPU. Like a GPU, it refuses an operation on tensors of two devices, cannot be
read by NumPy, and knows when the host would wait for it. Importing this module changes torch for
the whole process, through an experimental API.
"""

import torch
from pytorch_lightning.accelerators import AcceleratorRegistry, CPUAccelerator
from torch.utils import _pytree as pytree
from torch.utils import backend_registration

from bench import devices

NAME = "simulated"
aten = torch.ops.aten
# These take indices or a source on the CPU, also on a real GPU.
CROSS_DEVICES = (aten.copy_.default, aten._to_copy.default, aten.index.Tensor)
# These need a value, or a size that depends on values.
READ_VALUES = (aten._local_scalar_dense.default, aten.nonzero.default, aten.bincount.default)
# CUDA adds these up in no fixed order, if they are floating-point.
UNORDERED = (aten.cumsum.default, aten.index_add.default, aten.index_add_.default)


class Module(backend_registration._DummyBackendModule):
    """What `torch.cuda` is to CUDA. Random numbers come from the CPU's generator."""

    waits_are_errors = False

    def set_sync_debug_mode(self, mode):
        self.waits_are_errors = mode == "error"

    def manual_seed(self, seed):
        pass

    manual_seed_all = manual_seed

    def get_rng_state(self, device=None):
        return torch.zeros(1)

    def set_rng_state(self, state, device=None):
        pass

    def get_amp_supported_dtype(self):
        return [torch.float16, torch.bfloat16]


MODULE = Module()
backend_registration._setup_privateuseone_for_python_backend(NAME, MODULE)
DEVICE = torch.device(NAME, 0)


class Remote(torch.Tensor):
    """A tensor on the device, whose `values` are a tensor on the CPU."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values):
        tensor = cls._make_wrapper_subclass(
            cls, values.shape, values.stride(), values.storage_offset(),
            dtype=values.dtype, device=DEVICE,
        )  # fmt: skip
        tensor.values = values
        return tensor

    def __tensor_flatten__(self):
        return ["values"], None

    @staticmethod
    def __tensor_unflatten__(inner, *_):
        return Remote(inner["values"])

    def __reduce_ex__(self, protocol):
        return self.values.__reduce_ex__(protocol)

    def __deepcopy__(self, memo):
        return Remote(self.values.clone())

    def __repr__(self):
        return f"Remote({self.values})"

    def tolist(self):
        return self.cpu().tolist()

    @classmethod
    def __torch_dispatch__(cls, operation, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        tensors = [t for t in pytree.tree_leaves((args, kwargs)) if isinstance(t, torch.Tensor)]
        mixed = any(t.is_cpu and t.ndim for t in tensors)
        to_host = kwargs.get("device") == torch.device("cpu")
        if mixed and operation not in CROSS_DEVICES:
            raise RuntimeError(f"{operation} was given tensors on two devices")
        if operation in UNORDERED and args[0].is_floating_point():
            raise RuntimeError(f"{operation} is not deterministic on a GPU")
        blocking = mixed and not (operation is aten.copy_.default and args[2:] == (True,))
        if MODULE.waits_are_errors and (operation in READ_VALUES or to_host or blocking):
            raise RuntimeError(f"called a synchronizing operation: {operation}")
        if "device" in kwargs:
            kwargs["device"] = torch.device("cpu")
        if operation is aten.convolution_overrideable.default:
            operation = aten.convolution.default
        plain, named = pytree.tree_map_only(Remote, lambda tensor: tensor.values, (args, kwargs))
        result = operation(*plain, **named)
        if plain and result is plain[0] and operation._schema.is_mutable:
            return args[0]
        return result if to_host else pytree.tree_map_only(torch.Tensor, Remote, result)


def _made_on_the_cpu(factory):
    def make(*args, **options):
        return Remote(factory(*args, **options | {"device": "cpu"}))

    return make


def _copy(source, target, non_blocking=False):
    return Remote.__torch_dispatch__(aten.copy_.default, (), (target, source, non_blocking))


def _gru_cell(from_input, from_state, state, input_bias, state_bias):
    *gates, candidate = (from_input + input_bias).chunk(3, 1)
    *state_gates, recalled = (from_state + state_bias).chunk(3, 1)
    reset, update = ((a + b).sigmoid() for a, b in zip(gates, state_gates, strict=True))
    return torch.lerp((candidate + reset * recalled).tanh(), state, update), state


def _lstm_cell(from_input, from_state, cell, input_bias, state_bias):
    write, keep, candidate, read = (from_input + from_state + input_bias + state_bias).chunk(4, 1)
    cell = keep.sigmoid() * cell + write.sigmoid() * candidate.tanh()
    return read.sigmoid() * cell.tanh(), cell, cell


LIBRARY = torch.library.Library("aten", "IMPL")
for factory in (aten.empty.memory_format, aten.empty_strided.default, aten.arange.start_step):
    LIBRARY.impl(factory, _made_on_the_cpu(factory), "PrivateUse1")
LIBRARY.impl("_copy_from", _copy, "PrivateUse1")
# Off the CPU, torch's recurrent layers call these.
LIBRARY.impl("_thnn_fused_gru_cell", _gru_cell, "AutogradPrivateUse1")
LIBRARY.impl("_thnn_fused_lstm_cell", _lstm_cell, "AutogradPrivateUse1")


class Accelerator(CPUAccelerator):
    def setup_device(self, device):
        pass


AcceleratorRegistry.register(NAME, Accelerator)
devices.DEVICES.append(NAME)
