_target_: bench.models.weka.classifier.WekaClassifier
_takes_: [table]
classifier: weka.classifiers.rules.ZeroR
options: ""
