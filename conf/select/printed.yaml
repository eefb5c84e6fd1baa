# Table 8's mask in Table 2's column order, whose last column is the class.
_target_: bench.search.selectors.FixedFeatureSelector
_takes_: [table]
estimator: ${model}
param_grid: ${grid}
mask: ${printed_mask}
class_bit: true
