"""Every private name of Lightning that is used."""

import signal

from pytorch_lightning import Trainer


def leave_signals_alone(trainer: Trainer) -> None:
    """Lightning would end by resetting every signal to what Python last knew of it.

    That removes handlers set from C, such as the one for SIGSEGV that WEKA's JVM relies on.
    """
    trainer._signal_connector._get_current_signal_handlers = lambda: {
        signal.SIGTERM: signal.getsignal(signal.SIGTERM)
    }
