# The best of as many distinct masks as GTO tries, drawn at random.
_target_: bench.search.selectors.RandomFeatureSelector
_takes_: [table]
estimator: ${model}
param_grid: ${grid}
gorillas: ${budget.gorillas}
iterations: ${budget.iterations}
p: 0.03
w: 0.8
beta: 3.0
