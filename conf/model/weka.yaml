# Any WEKA classifier: model.classifier=RandomForest "model.options='-I 50'"
_target_: bench.models.weka.classifier.WekaClassifier
_takes_: [table]
classifier: J48
options: ""
