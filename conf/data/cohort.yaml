# Generated scans with a planted effect. With effect 0, nothing depends on the label.
_target_: bench.data.fmri.cohort.generate_cohort
subjects: 800
sites: 4
frames: 32
side: 8
effect: 1.0
seed: 0
