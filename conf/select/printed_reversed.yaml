# Table 8's mask read from right to left.
_target_: bench.search.selectors.FixedFeatureSelector
_takes_: [table]
estimator: ${model}
param_grid: ${grid}
mask: ${printed_mask}
class_bit: true
reverse: true
