# The base network finds both planted effects, and one layer finds only one of them.
sweep: +experiment=cnng_ablation profile=demo variant=base,kernel_3x1
# Three test subjects in 160.
tolerance: 0.02
