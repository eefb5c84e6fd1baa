# The paper's feature search (Table 8).
_target_: bench.search.selectors.GTOFeatureSelector
_takes_: [table]
estimator: ${model}
param_grid: ${grid}
gorillas: ${budget.gorillas}
iterations: ${budget.iterations}
p: 0.03
w: 0.8
beta: 3.0
