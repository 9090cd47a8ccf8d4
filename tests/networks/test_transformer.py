"""Our transformer and its ONNX form, against `transformers`, on tiny random checkpoints."""

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from absa_core.common.arrays import Ragged
from absa_core.common.outputs import Pooled
from absa_core.config import CnnSettings, StudentSettings
from absa_core.inference.runtime import CnnRuntime, TransformerRuntime
from absa_core.networks.export import export_cnn, export_transformer
from absa_core.networks.precision import Int8Linear
from absa_core.networks.primed import BiEncoder, Judge
from absa_core.networks.students import TransformerStudent, WordCNN
from absa_core.networks.transformer import Transformer
from absa_core.records import Aspect
from absa_core.teaching.primed_teachers import judge_logits
from absa_core.teaching.primer import read_primer
from absa_core.text.sentences import split

SIZES = {
    "vocab_size": 40,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 48,
    "initializer_range": 0.2,
}
DEBERTA_V3 = {
    "relative_attention": True,
    "position_buckets": 256,
    "norm_rel_ebd": "layer_norm",
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "type_vocab_size": 0,
}
ROWS = [[1, 7, 9, 2], [1, 30, 2], [1, *range(5, 39), 2], [1, 8, 8, 2]]
ASPECTS = [Aspect("a", ("b",)), Aspect("c", ("d", "e"))]


def checkpoint(folder, kind):
    torch.manual_seed(0)
    config = (
        transformers.BertConfig(**SIZES)
        if kind == "bert"
        else transformers.DebertaV2Config(**SIZES, **DEBERTA_V3)
    )
    network = transformers.AutoModel.from_config(config).eval()
    network.save_pretrained(folder)
    pieces = ["[UNK]", "[CLS]", "[SEP]", *"abcdefgh", *(f"##{it}" for it in "abcdefgh")]
    tokenizer = Tokenizer(models.WordPiece({it: n for n, it in enumerate(pieces)}))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    return network


@pytest.mark.parametrize("kind", ["bert", "deberta"])
@pytest.mark.parametrize("training", [False, True])
def test_the_states_are_those_of_transformers(tmp_path, kind, training):
    theirs = checkpoint(tmp_path, kind)
    expected = torch.cat([theirs(torch.tensor([row])).last_hidden_state[0] for row in ROWS])
    with torch.set_grad_enabled(training):
        found = Transformer(tmp_path)(Ragged.of(ROWS))
    torch.testing.assert_close(found, expected, atol=1e-4, rtol=0)


@pytest.mark.parametrize("kind", ["bert", "deberta"])
def test_the_padding_of_a_training_step_adds_nothing_to_a_gradient(tmp_path, kind):
    theirs, ours = checkpoint(tmp_path, kind), Transformer(tmp_path).requires_grad_()
    for row in ROWS:
        theirs(torch.tensor([row])).last_hidden_state.sin().sum().backward()
    ours(Ragged.of(ROWS)).sin().sum().backward()
    expected = theirs.encoder.layer[0].intermediate.dense.weight.grad
    torch.testing.assert_close(ours.layers[0].widen.linear.weight.grad, expected, atol=1e-3, rtol=0)


@pytest.fixture
def student(tmp_path, monkeypatch):
    monkeypatch.setattr("absa_core.networks.transformer.has_bfloat16", lambda device: False)
    checkpoint(tmp_path, "bert")
    primed = BiEncoder(str(tmp_path), 1, 2)
    primed.transformer.merge()
    student = TransformerStudent(primed, ASPECTS, StudentSettings(layers=2, rank=2))
    for name, parameter in student.named_parameters():
        if name.endswith(".up"):
            parameter.data.normal_(std=0.1)
    return student


def test_the_int8_graph_gives_the_students_logits_whatever_the_batch(student, tmp_path):
    corpus = split(["a bad cab", "h", "", "face a bed", "dead " * 200], whole=True)
    with torch.no_grad():
        expected = student(corpus).numpy()
    runtime = TransformerRuntime(
        export_transformer(student), (tmp_path / "tokenizer.json").read_bytes()
    )
    together = runtime.logits(corpus)
    assert np.abs(together - expected).mean() < 0.03 * expected.std()
    alone = [runtime.logits(corpus.take(np.array([row]))) for row in range(len(corpus))]
    assert np.concatenate(alone) == pytest.approx(together, abs=1e-5)


@torch.no_grad()
def test_the_cnns_graph_gives_its_logits():
    torch.manual_seed(0)
    network = WordCNN(torch.randn(40, 12), 10, CnnSettings(dimensions=8, maps=6)).eval()
    rows = [*ROWS, [3]]
    expected = torch.cat([network(torch.tensor([row]))[0] for row in rows]).numpy()
    found = CnnRuntime(export_cnn(network)).logits(Ragged.of([[], *rows]))
    assert found == pytest.approx(expected, abs=1e-5)


@torch.no_grad()
def test_int8_keeps_a_quiet_token_beside_a_loud_one():
    torch.manual_seed(0)
    exact, states = torch.nn.Linear(64, 32), torch.randn(3, 64) * torch.tensor([[1], [300], [0]])
    errors = (Int8Linear(exact)(states) - exact(states)).abs().mean(1)
    assert errors[0] < 0.02
    assert errors[2] == 0


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_judge_says_the_same_in_its_fast_number_formats(monkeypatch, bfloat16):
    monkeypatch.setattr("absa_core.networks.transformer.has_bfloat16", lambda device: bfloat16)
    domain, judge = read_primer("en")[0], Judge.read("judge", "cpu")
    texts = domain.labels["sentence"].unique().to_pylist()[:12]
    corpus, asked = split(texts, whole=True), np.ones((len(texts), 2), bool)

    def verdicts():
        logits = judge_logits(judge, texts, corpus, domain.aspects[:2], asked)
        return Pooled.of(logits, corpus.sentences).presence

    exact = verdicts()
    judge.transformer.for_reading()
    assert 0 < np.abs(verdicts() - exact).mean() < 0.5


@torch.no_grad()
def test_shrunk_adapters_give_weights_between_the_pretrained_and_the_trained(tmp_path):
    checkpoint(tmp_path, "bert")

    def weights(kept):
        torch.manual_seed(0)
        network = Transformer(tmp_path)
        network.adapt(2, 2)
        for parameter in network.parameters():
            if parameter.requires_grad:
                parameter.normal_()
        network.shrink(kept)
        network.merge()
        return torch.nn.utils.parameters_to_vector(network.parameters())

    pretrained = torch.nn.utils.parameters_to_vector(Transformer(tmp_path).parameters())
    assert not torch.allclose(weights(1), pretrained)
    torch.testing.assert_close(weights(0.25), 0.75 * pretrained + 0.25 * weights(1))
