# @package _global_
# C-SVC: the tangent embedding and a linear SVM.
model:
  _target_: bench.models.connectome.c_svc.TangentSVC
  _takes_: [series]
  C: 1.0
# One fit answers for any number of permutations, so an experiment may ask for many.
fast_permutations: ${oc.select:budget.permutations,0}
