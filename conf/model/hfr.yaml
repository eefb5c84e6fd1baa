# HFR: the best of a grid of pipelines, picked inside the training subjects.
_target_: bench.models.connectome.hfr.PipelineSearch
_takes_: [series]
measures: [correlation, partial correlation, tangent]
splits: ${oc.select:budget.pipeline_splits,2}
