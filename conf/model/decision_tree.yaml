# @package _global_
model:
  _target_: sklearn.tree.DecisionTreeClassifier
  _takes_: [table]
grid:
  criterion: [gini, entropy]
  splitter: [best, random]
printed_mask: "010100001000010100000"
