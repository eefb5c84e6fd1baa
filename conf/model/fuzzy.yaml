# The paper's own choice of M: the best training accuracy, with ties to the smallest.
_target_: bench.models.fuzzy.classifier.FuzzyNeuralClassifier
_takes_: [table]
memberships: [3, 4, 5, 6, 7]
shape: gaussian
neurons: 500
width: 1.0
pruning: 1.0
