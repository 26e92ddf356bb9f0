"""A backbone small enough to train in a second, and made-up sessions regular enough for it to learn from."""

import random

import torch
from transformers import BertConfig, BertForMaskedLM

from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.training.sessions import CorpusLine, CorpusSession

TOPICS = ["beer", "wine", "work", "sleep", "food", "smoking", "money", "walks"]
SCRIPT = [
    ("therapist", "QUO", "What about {}?"),
    ("client", "SUSTAIN", "I love {} dearly."),
    ("therapist", "RES", "So {} matters."),
    ("therapist", "QUC", "Is {} all good?"),
    ("client", "CHANGE", "No, {} must change."),
]
_WORDS = "what about i love dearly so matters is all good no must change . , ? t c :"


def backbone_in(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_WORDS.split(), *TOPICS]
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(words), initializer_range=0.1, **shape)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
    return folder


def settings(backbone, **parts):
    return CoderSettings(str(backbone), None, None, **{"adapter_rank": 0} | parts)


def sessions(count, split="train", corpus="own"):
    chance = random.Random(f"{corpus} {split}")

    def line(role, code, text):
        return CorpusLine(role, text.format(chance.choice(TOPICS)), (code,), by_people=True, standard=True)

    return [CorpusSession(f"{corpus}:{split}{n}", split, tuple(line(*row) for row in SCRIPT)) for n in range(count)]
