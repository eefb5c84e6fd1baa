# Images or scans to a table of means over blocks, standardized.
_target_: bench.models.coarse.CoarseTable
_takes_: [images, scans]
side: 8
