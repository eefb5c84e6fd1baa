"""From a classifier's short name to its Java class. Java must be running."""

import zipfile
from functools import cache
from pathlib import Path

from bench.errors import InputError
from bench.wording import suggestion


def full_name(name: str) -> str:
    """Complete a name such as "J48" or "trees.J48" to "weka.classifiers.trees.J48"."""
    ending = "." + str(name).lstrip(".")
    matches = [full for full in _classes() if f".{full}".endswith(ending) and _is_classifier(full)]
    if len(matches) > 1:
        raise InputError(f"{name!r} could be any of {', '.join(matches)}. Give the full name.")
    if not matches:
        typed = ending.rpartition(".")[2]
        short = {full: full.rpartition(".")[2] for full in _classes()}
        # Loading every class takes seconds, so only the close ones are asked what they are.
        close = [s for full, s in short.items() if suggestion(typed, [s]) and _is_classifier(full)]
        raise InputError(f"WEKA has no classifier named {name!r}.{suggestion(typed, close)}")
    return matches[0]


@cache
def _classes() -> tuple[str, ...]:
    # WEKA's own search by name loads every class in its archive, which takes seconds.
    from weka.core.jvm import lib_dir

    with zipfile.ZipFile(Path(lib_dir()) / "weka.jar") as jar:
        return tuple(
            entry.removesuffix(".class").replace("/", ".")
            for entry in jar.namelist()
            if entry.startswith("weka/classifiers/")
            and entry.endswith(".class")
            and "$" not in entry
        )


def _is_classifier(name: str) -> bool:
    from jpype import JClass

    found = JClass(name).class_
    abstract = JClass("java.lang.reflect.Modifier").isAbstract(found.getModifiers())
    return not abstract and JClass("weka.classifiers.Classifier").class_.isAssignableFrom(found)
