# Generated rows with the columns and scoring rule of the UCI questionnaires.
_target_: bench.data.tables.questionnaire.generate_questionnaire
rows: 400
seed: 0
drop: []
missing: ${oc.select:table_rules.missing,keep}
categories: ${oc.select:table_rules.categories,keep}
