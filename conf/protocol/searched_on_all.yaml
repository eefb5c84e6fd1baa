# Sound's splits. The search is scored on all rows, and its result on the test part.
defaults: [sound, _self_]
name: searched_on_all
purpose: flawed
rows: {validation: all}
