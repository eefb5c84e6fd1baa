_target_: bench.models.connectome_networks.diagnet.DiagNetClassifier
_takes_: [series]
epochs: ${oc.select:budget.diagnet_epochs,25}
tuning_epochs: ${oc.select:budget.diagnet_tuning_epochs,5}
neighbours: 5
learning_rate: ${oc.select:budget.diagnet_learning_rate,1.0e-4}
batch_size: 8
precision: auto
