"""Runs arms: `bench.runner.sweep.run(arms, store, executor)`. It knows nothing of Hydra."""
