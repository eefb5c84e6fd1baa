import omegaconf.base
from omegaconf import OmegaConf

from bench.config.composer import Composer
from bench.config.internals import SWEEP_KEYS


def test_an_arms_config_is_hydras_own_whatever_was_composed_before():
    composer = Composer(None)
    for overrides in (
        ["experiment=cnng_ablation", "data=cohort", "variant=frames_8", "model.kernels=[5]"],
        ["experiment=cnng_ablation", "data=cohort", "variant=base", "protocol=published"],
        ["experiment=gto_tabular", "data=uci_merged", "columns=no_items", "protocol=unnested"],
        ["experiment=gto_tabular", "data=uci_merged", "columns=all", "model=lightgbm", "~scale"],
    ):
        ours = OmegaConf.to_container(composer.compose(overrides))
        plain = OmegaConf.to_container(composer.compose_sweep(overrides))
        choices = plain["hydra"]["runtime"]["choices"]
        assert ours["hydra"]["runtime"]["choices"] == {
            group: option for group, option in choices.items() if not group.startswith("hydra/")
        }
        for key in SWEEP_KEYS:
            ours.pop(key, None), plain.pop(key, None)
        assert ours == plain


def test_omegaconf_still_parses_interpolations_through_the_cached_function():
    config = OmegaConf.create({"a": 1, "b": "${a}"})
    assert config.b == 1
    before = omegaconf.base.parse.cache_info().hits
    assert config.b == 1 and omegaconf.base.parse.cache_info().hits > before
