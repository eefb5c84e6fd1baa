"""Arrays into WEKA and back, with Java's exceptions turned into Python's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from bench.errors import InputError
from bench.models.weka.jvm import JavaError, interruptibly, require_java
from bench.models.weka.names import full_name

_BYTES_A_ROW = 52  # its class, two objects' headers, its weight and the references
_LASTING_SHARE = 3 / 4  # The rest of the heap holds only new objects.
_REMEDY = "Set a larger one with, for example, _JAVA_OPTIONS=-Xmx8g."


class Model:
    """A WEKA classifier for numeric columns and a nominal class.

    Parameters
    ----------
    name : the classifier's short or full name.
    options : as on WEKA's command line, in one string or already split.
    columns, classes : the names that WEKA's text of the model uses.
    """

    def __init__(
        self, name: str, options: str | Sequence[object], columns: list[str], classes: list[str]
    ) -> None:
        require_java()
        self.name, self.columns, self.classes = full_name(name), columns, classes
        self._classifier = _configured(self.name, options)

    def train(self, X: np.ndarray, codes: np.ndarray) -> None:
        """Build the model from X (rows, columns) and each row's index into the classes."""
        try:
            with self._in_java():
                interruptibly(self._classifier.build_classifier, self.instances(X, codes))
        except JavaError:
            # Or the traceback would keep a half-built model in Java's heap.
            vars(self._classifier).clear()
            raise

    def distributions(self, X: np.ndarray) -> np.ndarray:
        """WEKA's class distribution for each row, (rows, classes)."""
        with self._in_java():
            unlabelled = self.instances(X, np.full(len(X), np.nan))
            # The wrapper's own call copies the answer one number at a time.
            predict = self._classifier.jobject.distributionsForInstances
            return np.array(interruptibly(predict, unlabelled.jobject))

    def description(self) -> str:
        with self._in_java():
            return str(self._classifier).strip()

    def instances(self, X: np.ndarray, codes: np.ndarray) -> Any:
        """The rows as a WEKA data set. NaN is WEKA's own mark for a missing value."""
        from jpype import JArray, JClass, JDouble
        from weka.core.dataset import Instances

        needed = len(X) * (8 * X.shape[1] + _BYTES_A_ROW) / 2**20
        if needed > _LASTING_SHARE * _heap():
            raise JavaError(
                f"A table of {len(X):,} rows and {X.shape[1]:,} columns takes {needed:,.0f} MiB in "
                f"WEKA, too much for Java's heap of {_heap():,.0f} MiB. {_REMEDY}"
            )
        attribute, java_list = JClass("weka.core.Attribute"), JClass("java.util.ArrayList")
        target = "class"
        while target in self.columns:
            target += "_"
        attributes = [attribute(column) for column in self.columns]
        attributes.append(attribute(target, java_list(self.classes)))
        data = JClass("weka.core.Instances")("data", java_list(attributes), len(X))
        data.setClassIndex(len(self.columns))
        add, instance = data.add, JClass("weka.core.DenseInstance")
        # Row by row: `JArray.of` goes on when the heap is full, collecting garbage for every row.
        numbers = JArray(JDouble)
        try:
            for row in np.ascontiguousarray(np.column_stack([X, codes]), dtype=np.float64):
                add(instance(1.0, numbers(row)))
        except BaseException:
            del data, add  # The traceback would keep the rows in Java's heap.
            raise
        return Instances(data)

    def __getstate__(self) -> dict[str, Any]:
        with self._in_java():
            from weka.core.classes import to_byte_array

            return {**vars(self), "_classifier": to_byte_array([self._classifier]).tobytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        with self._in_java():
            from weka.classifiers import Classifier
            from weka.core.classes import from_byte_array

            stored = from_byte_array(np.frombuffer(state["_classifier"], dtype=np.int8))
            self._classifier = Classifier(jobject=stored[0])

    @contextmanager
    def _in_java(self) -> Iterator[None]:
        require_java()
        from jpype import JClass, JException

        # A full heap leaves no room to look these up.
        heap_full = JClass("java.lang.OutOfMemoryError")
        heap = _heap()
        try:
            yield
        except heap_full:
            raise JavaError(
                f"{self.name} ran out of Java's heap of {heap:,.0f} MiB. {_REMEDY}"
            ) from None
        except (JClass("java.lang.RuntimeException"), JClass("java.lang.Error")) as error:
            raise JavaError(f"{self.name} failed: {error.toString()}") from None
        except JException as error:
            # A checked exception is how WEKA objects to the data or to an option's value.
            cause = str(error.getMessage()).removeprefix(f"{self.name}: ")
            raise InputError(f"{self.name} refused to run: {cause}") from None


def _heap() -> float:
    """The most that it can hold, in MiB."""
    from jpype import JClass

    return JClass("java.lang.Runtime").getRuntime().maxMemory() / 2**20


def _configured(name: str, options: str | Sequence[object]) -> Any:
    from jpype import JClass, JException, JString
    from weka.classifiers import Classifier
    from weka.core.classes import split_options

    classifier = Classifier(jobject=JClass(name)())
    try:
        words = split_options(options) if isinstance(options, str) else map(str, options)
        # WEKA blanks each option that it takes, so what is left in the array is unknown to it.
        remaining = JString[:](list(words))
        classifier.jobject.setOptions(remaining)
        JClass("weka.core.Utils").checkForRemainingOptions(remaining)
    except JException as error:
        cause = " ".join(error.toString().removeprefix("java.lang.Exception: ").split())
        raise InputError(f"{name} does not accept the options {options!r}. {cause}") from None
    return classifier
