# RBF-SVC: graph Fourier coefficients of the regions' standard deviations, and an RBF SVM.
_target_: bench.models.connectome.gft_svc.GraphFourierSVC
_takes_: [series]
# The method calls for a structural connectome. Without one, the mean correlation stands in.
graph: null
folds: 5
C: 1.0
