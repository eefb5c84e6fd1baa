# Leak-free. Each site in turn is the test part, and scores are means over sites.
defaults: [sound, _self_]
name: leave_site_out
purpose: null
leave_out: site
test_share: null
repeats: 1
permutations: ${oc.select:protocols.leave_site_out.permutations,0}
