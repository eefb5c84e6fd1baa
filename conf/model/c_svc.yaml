# C-SVC: the tangent embedding and a linear SVM.
_target_: bench.models.connectome.c_svc.TangentSVC
_takes_: [series]
C: 1.0
