# @package _global_
# One tree, not a forest: the paper's grid has `splitter`, which only the single tree takes.
model:
  _target_: sklearn.tree.ExtraTreeClassifier
  _takes_: [table]
grid:
  criterion: [gini, entropy]
  splitter: [best, random]
printed_mask: "010100001001010100000"
# Its score depends on the seed, so an experiment may repeat it.
seeds: ${oc.select:budget.repeats,1}
