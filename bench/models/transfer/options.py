"""The names of the choices, in the order of the GTO paper's Table 4."""

# Each name's architecture and ImageNet weights in timm.
TIMM_MODELS = {
    "densenet169": "densenet169.tv_in1k",
    "densenet201": "densenet201.tv_in1k",
    "mobilenet": "mobilenetv1_100.ra4_e3600_r224_in1k",
    "mobilenet_v2": "mobilenetv2_100.ra_in1k",
    "mobilenet_v3_small": "mobilenetv3_small_100.lamb_in1k",
    "mobilenet_v3_large": "mobilenetv3_large_100.ra_in1k",
}
BACKBONES = tuple(TIMM_MODELS)
LOSSES = (
    "categorical_crossentropy",
    "poisson",
    "kl_divergence",
    "categorical_hinge",
    "squared_hinge",
    "hinge",
)
OPTIMIZERS = (
    "adam",
    "nadam",
    "adamax",
    "adadelta",
    "adagrad",
    "rmsprop",
    "ftrl",
    "sgd",
    "sgd_nesterov",
    "rmsprop_centered",
    "adam_amsgrad",
)
SCALERS = ("normalize", "standardize", "min_max", "max_abs", "robust")
