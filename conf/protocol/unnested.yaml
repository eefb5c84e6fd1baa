# Sound's splits, with scaling and selection done once on all rows.
defaults: [sound, _self_]
name: unnested
purpose: flawed
title: Search on all rows
rows: {scale: all, select: all}
