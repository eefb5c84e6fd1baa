# The columns with the highest F-score.
_target_: bench.models.connectome.steps.BestEdges
_takes_: [table]
k: ${oc.select:budget.selected_edges,1000}
