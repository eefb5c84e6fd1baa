"""Which profile a sweep runs. A demo never stands for data that somebody named."""

from bench.config.own import OwnExperiment
from bench.config.request import Request
from bench.errors import InputError


def choose_profile(request: Request, own: OwnExperiment | None) -> str:
    names_data = "data" in request.axes or "data_dir" in request.settings
    if own is not None and "demo" not in own.budgets:
        names_data |= own.names_data
    asked = request.settings.get("profile") or (own.profile if own else None)
    if own is not None and "profile" in own.keys and asked != own.profile:
        raise InputError(
            f"the experiment's file sets profile: {own.profile}. To make that only its default, "
            f"put `override /profile: {own.profile}` in its defaults instead."
        )
    if asked == "demo" and names_data:
        raise InputError(
            "profile=demo makes its own data, so it takes neither data nor data_dir, from the "
            "command or from the experiment's file. Leave the profile out, or use profile=quick."
        )
    if asked or own is None:
        return asked or ("quick" if names_data else "demo")
    if not own.profiles:  # Without budgets, nothing is cut.
        return "paper" if own.has_paper else "quick"
    preferred = ("quick", "paper") if names_data else ("demo", "quick", "paper")
    return next((name for name in preferred if name in own.profiles), "quick")
