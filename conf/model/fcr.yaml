# FCR: correlations and a ridge classifier.
_target_: bench.models.connectome.fcr.CorrelationRidge
_takes_: [series]
alpha: 1.0
