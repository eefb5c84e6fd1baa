# RCE-SVM: recursive cluster elimination of correlations.
_target_: bench.models.connectome.rce_svm.ClusterEliminationSVM
_takes_: [series]
clusters: 40
folds: 5
repeats: ${oc.select:budget.cluster_repeats,10}
C: 1.0
