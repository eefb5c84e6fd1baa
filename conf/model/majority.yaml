# Always answers the class that is larger among the training rows.
_target_: sklearn.dummy.DummyClassifier
_takes_: [table, series, scans, images, arrays]
strategy: prior
