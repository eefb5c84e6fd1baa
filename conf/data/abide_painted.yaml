# ABIDE I's CC200 region series, painted into the atlas: real signal at parcel resolution.
_target_: bench.data.fmri.painted.load_painted
data_dir: ${data_dir}
frames: 32
side: ${oc.select:budget.side,28}
exclude: []
# false takes all 1,035 subjects that have files, in place of the 871 that pass the quality filter.
quality_checked: true
# For a control: the label says whether a subject was scanned at this site, such as NYU.
site_label: null
