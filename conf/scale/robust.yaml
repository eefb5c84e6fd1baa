_target_: bench.models.scalers.ColumnScaler
_takes_: [table]
method: robust
