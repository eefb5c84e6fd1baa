# Sound's training part. The search is scored on all rows, and so is its result.
defaults: [sound, _self_]
name: scored_on_all
purpose: flawed
rows: {validation: all, test: all}
