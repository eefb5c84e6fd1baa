# The paper's search over an image network's hyperparameters: those whose value is `search`.
_target_: bench.search.hyperparameters.GTOHyperparameterSearch
_takes_: [images]
estimator: ${model}
gorillas: ${budget.gorillas}
iterations: ${budget.iterations}
p: 0.03
w: 0.8
beta: 3.0
