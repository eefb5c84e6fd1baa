"""Overrides and YAML files to arms. No other package imports Hydra or OmegaConf."""
