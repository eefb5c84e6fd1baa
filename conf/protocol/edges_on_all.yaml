# Leaks on purpose: the folds of edges_in_fold, selecting on all rows.
defaults: [edges_in_fold, _self_]
name: edges_on_all
purpose: flawed
rows: {select: all}
