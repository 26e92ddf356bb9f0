"""The exact tokens of each encoding, and where its markers start."""

from dataclasses import replace

import pytest
import tiny
import torch

from mi_observer.observer_core.coding.encoding import CLIENT, ENCODINGS, NOBODY, THERAPIST, Encoding
from mi_observer.observer_core.coding.network import Network
from mi_observer.observer_core.downloads.store import HubModel

TALK = [("therapist", "How so?"), ("client", "Bad."), ("therapist", "It hurt.")]
BERT = {
    "UTTER": "[CLS] It hurt . [SEP]",
    "CONCAT": "[CLS] How so ? Bad . It hurt . [SEP]",
    "SEP": "[CLS] How so ? [SEP] Bad . [SEP] It hurt . [SEP]",
    "SPEAKER": "[CLS] T : How so ? [SEP] C : Bad . [SEP] T : It hurt . [SEP]",
    "SPEAKER-SYM": "[CLS] <T> How so ? [SEP] <C> Bad . [SEP] <T> <U> It hurt . [SEP]",
    "SPEAKER-SPAN": "[CLS] <T> How so ? </T> [SEP] <C> Bad . </C> [SEP] <T> <U> It hurt . </U> </T> [SEP]",
    "JOINT": "[CLS] How so ? [SEP] Bad . [SEP] It hurt . [SEP]",
}
ROBERTA = {
    "UTTER": "<s> ĠIt Ġhurt . </s>",
    "CONCAT": "<s> ĠHow Ġso ? ĠBad . ĠIt Ġhurt . </s>",
    "SEP": "<s> ĠHow Ġso ? </s> </s> ĠBad . </s> </s> ĠIt Ġhurt . </s>",
    "SPEAKER": "<s> ĠT : ĠHow Ġso ? </s> </s> ĠC : ĠBad . </s> </s> ĠT : ĠIt Ġhurt . </s>",
    "SPEAKER-SYM": "<s> <T> ĠHow Ġso ? </s> </s> <C> ĠBad . </s> </s> <T> <U> ĠIt Ġhurt . </s>",
    "SPEAKER-SPAN": "<s> <T> ĠHow Ġso ? </T> </s> </s> <C> ĠBad . </C> </s> </s> <T> <U> ĠIt Ġhurt . </U> </T> </s>",
    "JOINT": "<s> ĠHow Ġso ? </s> </s> ĠBad . </s> </s> ĠIt Ġhurt . </s>",
}


def words_of(repository, file="tokenizer.json"):
    return HubModel(repository, [file]).fetch() / file


def spelt(encoding):
    return " ".join(map(encoding.spelling, encoding.encode(TALK).tokens))


@pytest.mark.parametrize("scheme", ENCODINGS)
@pytest.mark.parametrize(
    ("repository", "expected"), [("google-bert/bert-base-cased", BERT), ("FacebookAI/roberta-base", ROBERTA)]
)
def test_exact_tokens(repository, expected, scheme):
    assert spelt(Encoding(words_of(repository), scheme)) == expected[scheme.removesuffix("-SEP")]


def test_a_backbone_with_only_a_vocabulary_keeps_its_case():
    assert spelt(Encoding(words_of("google-bert/bert-base-cased", "vocab.txt"), "SEP")) == BERT["SEP"]


def test_the_joint_representation_gives_each_token_its_speaker():
    speakers = Encoding(words_of("google-bert/bert-base-cased"), "JOINT").encode(TALK).speakers
    assert speakers == [NOBODY, *[THERAPIST] * 4, *[CLIENT] * 3, *[THERAPIST] * 4]


def test_markers_copy_the_separator_only_where_the_name_says_so(tmp_path):
    settings = tiny.settings(tiny.backbone_in(tmp_path))
    for scheme in ("SPEAKER-SYM", "SPEAKER-SYM-SEP", "SPEAKER-SPAN", "SPEAKER-SPAN-SEP"):
        encoding = replace(settings, encoding=scheme).load_encoding()
        network = Network(settings, tmp_path, encoding)
        separator = network.backbone.get_input_embeddings().weight[encoding.separator]
        assert [torch.equal(marker, separator) for marker in network.markers] == [scheme.endswith("-SEP")] * 6
