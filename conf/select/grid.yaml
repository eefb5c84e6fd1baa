# Every column, with only the grid search (Table 7).
_target_: bench.search.selectors.FixedFeatureSelector
_takes_: [table]
estimator: ${model}
param_grid: ${grid}
