# The adults of a known and possible age: 701 rows, 19 predictors.
_target_: bench.data.tables.uci.load_uci
data_dir: ${data_dir}
subset: adult
drop: []
missing: ${oc.select:table_rules.missing,keep}
categories: ${oc.select:table_rules.categories,keep}
