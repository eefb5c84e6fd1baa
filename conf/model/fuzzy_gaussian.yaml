_target_: bench.models.fuzzy.classifier.FuzzyNeuralClassifier
_takes_: [table]
memberships: 5
shape: gaussian
neurons: 500
width: 1.0
pruning: 1.0
