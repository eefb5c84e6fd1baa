_target_: bench.models.CNNGClassifier
_takes_: [scans]
kernels: [3, 3, 3]
cell: gru
units: 32
dropout: 0.3
l2: 1.0e-5
learning_rate: 1.0e-5
epochs: 50
patience: null
after_plateau: false
scaling: scan
precision: auto
