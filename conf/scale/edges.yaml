# Region series to one correlation for each pair of regions.
_target_: bench.models.connectome.steps.CorrelationEdges
_takes_: [series]
# Subtracts each subject's mean correlation from that subject's edges.
centred: ${oc.select:centred_edges,false}
