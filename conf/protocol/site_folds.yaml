# Leak-free cross-validation, stratified by label and site, beside a `sound` that holds out a share.
defaults: [sound, _self_]
name: site_folds
purpose: null
folds: ${oc.select:protocols.site_folds.folds,10}
test_share: null
repeats: ${oc.select:protocols.site_folds.repeats,1}
permutations: ${oc.select:protocols.site_folds.permutations,0}
