# Region series to one correlation for each pair of regions.
_target_: bench.models.connectome.steps.CorrelationEdges
_takes_: [series]
centred: true
