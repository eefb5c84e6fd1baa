# The child, adolescent and adult questionnaires as one table: 1,100 rows, 20 predictors.
_target_: bench.data.tables.uci.load_uci
data_dir: ${data_dir}
subset: merged
drop: []
missing: ${oc.select:table_rules.missing,keep}
categories: ${oc.select:table_rules.categories,keep}
