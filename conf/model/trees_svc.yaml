# SVC: correlations chosen by extra trees, and a linear SVM.
_target_: bench.models.connectome.trees_svc.ExtraTreesSVC
_takes_: [series]
trees: ${oc.select:budget.trees,500}
share: 0.1
C: 1.0
