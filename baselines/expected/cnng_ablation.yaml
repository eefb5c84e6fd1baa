# The base network finds both planted effects, and one layer finds only one of them.
sweep: +experiment=cnng_ablation profile=demo variant=base,kernel_3x1
# Other processors move the AUC by about 0.03. Losing an effect costs far more.
tolerance: 0.07
