"""The neural segmenter, from scratch and tiny."""

from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT

import prosody
from prosody.features.norms import Norms
from prosody.features.observation import observe
from prosody.plumbing.records import changed
from prosody.segmenters.neural.casing import Spellings
from prosody.segmenters.settings import NetworkSettings, NeuralSettings
from prosody.segmenters.stored import NewModel
from prosody.training.data import Example, TrainingData
from prosody.training.kinds import train_part
from prosody.training.neural import checkpoint
from prosody.training.neural.course import Course
from prosody.training.neural.spellings import learn_spellings
from prosody.transcripts.words import labelled_by_marks

PARAGRAPHS = (ROOT / "egs/demo/corpus/script.txt").read_text().strip().split("\n\n")
TINY = NeuralSettings(encoder=None, layers=1, window=32, margin=4, batch_pieces=256, epochs=3, learning_rate=0.005)


def with_fillers(paragraph, random, is_labelled):
    words = [word for own in paragraph.split() for word in (["um", own] if random.random() < 0.1 else [own])]
    talk = labelled_by_marks(prosody.Transcript.from_words(words))
    talk = replace(talk, annotations={"filler": np.array(words) == "um"} if is_labelled else None)
    return Example("ref", talk, observe([talk], Norms())[0])


def trained(folder, checkpoints=None, settings=TINY, is_labelled=True):
    random = np.random.default_rng(0)
    *train, dev = [with_fillers(paragraph, random, is_labelled) for paragraph in PARAGRAPHS]
    new = NewModel(folder, "neural")
    part = train_part(
        "neural", settings, {}, TrainingData(train, [dev], Norms(), folder, checkpoints=checkpoints), new.own_folder()
    )
    new.finish(part, {}, Norms(), {"language": "en", "trained_on": []})
    return folder


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("whole"))


def test_training_goes_on_from_a_checkpoint_to_the_same_network(whole, tmp_path, monkeypatch, capsys):
    learn, steps = Course._learn, []

    def crashing(*arguments):
        steps.append(progress := arguments[-1])
        if len(steps) == 14:
            raise KeyboardInterrupt(progress)
        learn(*arguments)

    monkeypatch.setattr(Course, "_learn", crashing)
    monkeypatch.setattr(checkpoint, "_EVERY", 0)
    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path / "crashed", tmp_path)
    resumed = trained(tmp_path / "resumed", tmp_path)
    assert "resuming after 13 batches" in capsys.readouterr().out and steps[14] == steps[13]
    assert (resumed / "model.yaml").read_text() == (whole / "model.yaml").read_text()


@pytest.mark.parametrize("format", ["tsv", "json", "mde"])
def test_a_declared_label_is_learned_written_and_read_back(whole, cli, format):
    spoken = b"welcome to <sil> the um first lesson um is everybody ready"
    assert cli("segment", "-", "--model", whole, "-o", f"out.{format}", stdin=spoken).status == 0
    (result,) = prosody.read(f"out.{format}")
    assert result.annotations["filler"].tolist() == [word == "um" for word in result.words]


def test_a_stream_gives_the_label_too(whole):
    stream = prosody.load_model(whole).stream()
    sentences = [sentence for word in "so um we begin".split() for sentence in stream.push(word)] + stream.flush()
    assert [flag for sentence in sentences for flag in sentence.annotations["filler"]] == [False, True, False, False]


def fillers_found(folder):
    words = "welcome to the um first lesson um is everybody ready".split()
    result = prosody.load_model(folder).segment(prosody.Transcript.from_words(words))
    return [word for word, is_filler in zip(words, result.annotations["filler"]) if is_filler]


def test_a_teacher_passes_on_a_label_that_the_students_data_lacks(whole, tmp_path):
    teacher = NetworkSettings(encoder=str(whole), window=32, margin=4, epochs=0)
    student = changed(TINY, teacher=teacher, labels=("filler",), slots=2, repeats=2, streaming=0.2)
    assert fillers_found(trained(tmp_path, settings=student, is_labelled=False)) == ["um", "um"]
    assert (tmp_path / "network_curve.tsv").read_text().startswith("epochs\tref\n1.0\t")


def test_a_network_is_narrowed_as_it_learns_and_keeps_what_it_knew(whole, tmp_path):
    assert fillers_found(trained(tmp_path, settings=changed(TINY, encoder=str(whole), heads=1, inner=40))) == [
        "um",
        "um",
    ]
    assert (
        "inner: 40" in (tmp_path / "model.yaml").read_text() and "heads: 2" not in (tmp_path / "model.yaml").read_text()
    )


def test_training_starts_from_one_of_our_models(whole, tmp_path):
    untouched = changed(TINY, encoder=str(whole), epochs=1, learning_rate=1e-9)
    assert fillers_found(trained(tmp_path, settings=untouched)) == ["um", "um"]


def test_spellings_are_learned_from_the_text():
    text = (
        "We use LinkedIn. " * 3 + "Tell us of the US and the US dollar, for us. Ask Pam or Pam, not PAM or PAM or Pam."
    )
    talk = labelled_by_marks(prosody.Transcript.from_words(text))
    spellings = learn_spellings([Example("ref", talk, None)])
    lower, special = np.eye(3)[[0, 2]]
    found = spellings.spelled(["linkedin", "us", "us", "beginning"], np.array([lower, lower, special, special]))
    assert found == ["LinkedIn", "us", "US", "Beginning"] and "pam" not in spellings.as_names


def test_a_name_has_one_case_through_a_recording_but_a_plain_word_stays_small():
    sure, unsure, plain = np.log([[0.02, 0.97, 0.01], [0.6, 0.39, 0.01], [0.97, 0.02, 0.01]])
    tokens, scores = ["solar"] * 5 + ["cell"], np.array([sure, sure, sure, unsure, plain, unsure])
    assert Spellings({}, {}).spelled(tokens, scores) == ["Solar"] * 4 + ["solar", "cell"]
