# @package _global_
model:
  _target_: bench.models.boosting.LightGBMClassifier
  _takes_: [table]
  n_estimators: ${oc.select:budget.boosting_rounds,300}
  verbose: -1
  n_jobs: 1
  deterministic: true
  # Otherwise LightGBM times two ways of building histograms and takes the faster.
  force_row_wise: true
grid:
  learning_rate: [0.01, 0.1, 1.0]
printed_mask: "001100000010000000000"
