"""The one private name of LightGBM that is used."""

import lightgbm


def parameter_names() -> list[str]:
    """Every parameter, by each of its aliases."""
    aliases = lightgbm.basic._ConfigAliases._get_all_param_aliases()
    return [alias for names in aliases.values() for alias in names]
