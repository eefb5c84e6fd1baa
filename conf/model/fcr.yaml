# @package _global_
# FCR: correlations and a ridge classifier.
model:
  _target_: bench.models.connectome.fcr.CorrelationRidge
  _takes_: [series]
  alpha: 1.0
# One fit answers for any number of permutations, so an experiment may ask for many.
fast_permutations: ${oc.select:budget.permutations,0}
