"""Put together the network and the task that a coder's settings name."""

from collections.abc import Sequence

import torch

from mi_observer.observer_core.coding.encoding import Encoding
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Network, Trained
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.batches import Lesson
from mi_observer.training.gru import HierarchicalGru
from mi_observer.training.objectives import IntruderDetection, MaskedWords, OrderRecovery, TurnShift
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.supervised import Categorising, Forecasting, Loss


def network_for(settings: CoderSettings, encoding: Encoding, *, dropout: bool = False) -> Trained:
    backbone = settings.backbone_files.fetch()
    if settings.reading == "gru":
        return HierarchicalGru(settings, backbone)
    network = Network(settings, backbone, encoding, dropout=dropout)
    try:
        with torch.no_grad():
            network(*torch.zeros(3, 2, 5, dtype=torch.int64))
    except (RuntimeError, TypeError, ValueError) as error:  # DeBERTa, for one, has its own kind of attention mask
        raise ObserverError(f"{settings.backbone} is not enough like BERT. Choose another backbone.") from error
    return network


def task_for(
    settings: CoderSettings,
    encoding: Encoding,
    network: Trained,
    sessions: Sequence[CorpusSession],
    loss: Loss = "plain",
) -> Lesson:
    """`sessions` are those that will be trained on."""
    if settings.task in ("categorise", "forecast"):
        return (Categorising if settings.task == "categorise" else Forecasting)(settings, encoding, loss)
    if not isinstance(network, Network):
        raise ObserverError("Only a transformer can be pretrained. Choose another --reading.")
    if settings.task in ("mlm", "speaker-mlm"):
        return MaskedWords(encoding, network, settings.backbone_files.fetch(), one_speaker=settings.task != "mlm")
    if settings.reading == "first" or not encoding.history:
        raise ObserverError(f"The {settings.task} objective reads each of several utterances. Use --preset joint.")
    if settings.task == "intruder":
        return IntruderDetection(encoding, network, sessions)
    return (TurnShift if settings.task == "turn-shift" else OrderRecovery)(encoding, network)
