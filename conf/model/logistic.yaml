_target_: sklearn.linear_model.LogisticRegression
_takes_: [table]
max_iter: 1000
