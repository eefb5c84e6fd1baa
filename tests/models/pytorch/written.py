"""LightningModules as users write them."""

import torch
from pytorch_lightning import LightningModule
from pytorch_lightning.callbacks import EarlyStopping
from torch import nn
from torch.nn import functional


class Weighted(LightningModule):
    """Its own loss, a schedule by step, a hook, and a layer that it keeps frozen."""

    def __init__(self, input_shape, lr=0.1):
        super().__init__()
        self.save_hyperparameters()
        self.norm, self.last = nn.BatchNorm1d(input_shape[0]).eval(), nn.Linear(input_shape[0], 2)

    def forward(self, inputs):
        return self.last(self.norm(inputs))

    def loss(self, batch):
        inputs, labels = batch
        losses = functional.cross_entropy(self(inputs), labels, reduction="none")
        return (losses * (1 + 4 * labels)).mean()

    def training_step(self, batch, batch_idx):
        return self.loss(batch)

    def on_before_optimizer_step(self, optimizer):
        nn.utils.clip_grad_value_(self.parameters(), 0.3)

    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters(), self.hparams.lr, momentum=0.9)
        steps = self.trainer.estimated_stepping_batches
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, self.hparams.lr, steps)
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]


class Manual(Weighted):
    def __init__(self, input_shape):
        super().__init__(input_shape)
        self.automatic_optimization = False

    def training_step(self, batch, batch_idx):
        for optimizer in self.optimizers():
            self.zero_grad()
            self.manual_backward(self.loss(batch))
            optimizer.step()

    def configure_optimizers(self):
        first = torch.optim.Adam(self.norm.parameters(), 0.05)
        return first, torch.optim.SGD(self.last.parameters(), 0.1)


class Validated(Weighted):
    """Halves its rate in every epoch that does not cut its validation loss by nine tenths."""

    def validation_step(self, batch, batch_idx):
        self.log("val_loss", self.loss(batch))

    def configure_optimizers(self):
        optimizer = torch.optim.SGD(self.parameters(), self.hparams.lr)
        schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, "min", 0.5, 0, 0.9)
        return [optimizer], [{"scheduler": schedule, "monitor": "val_loss"}]


class Stopping(Validated):
    def configure_callbacks(self):
        return EarlyStopping("val_loss", min_delta=100, patience=2)


class Squashed(LightningModule):
    """It ends in a sigmoid, and has dropout."""

    def __init__(self, input_shape):
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(0.2), nn.Linear(input_shape[0], 1), nn.Sigmoid())

    def forward(self, inputs):
        return self.layers(inputs).squeeze(1)

    def training_step(self, batch, batch_idx):
        return functional.binary_cross_entropy(self(batch[0]), batch[1].float())

    def configure_optimizers(self):
        return torch.optim.RMSprop(self.parameters(), 0.02)
