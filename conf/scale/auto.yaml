# Whatever the model needs to take the data. A table is encoded, imputed and standardized, unless the
# model is a pipeline. For a model that takes a table, other data get `edges` or `coarse`.
{}
