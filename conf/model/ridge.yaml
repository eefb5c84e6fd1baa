# The penalty is chosen by leave-one-out within the training rows.
_target_: sklearn.linear_model.RidgeClassifierCV
_takes_: [table]
alphas: [0.1, 1, 10, 100, 1000, 10000]
