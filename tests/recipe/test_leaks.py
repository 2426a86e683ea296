"""Through the recipe: no label reaches a feature, and no model is fed another's training posteriors."""

import numpy as np
import soundfile
from conftest import ctm_text, speech, timed
from recipe_runs import PARAGRAPHS, Run, only

import prosody
from prosody.features.norms import Norms
from prosody.recipe.datasets import DataFolder
from prosody.recipe.set_names import DataSet
from prosody.training.data import labels, observed

CALLS = [timed(" ".join(paragraph.split()[:60]), f"call{number}") for number, paragraph in enumerate(PARAGRAPHS[:3])]


def write_labelled(folder, length, mark):
    """The calls in utterances of this length, each a sentence and a turn."""
    folder.mkdir()
    files = {"text": [], "segments": [], "utt2spk": [], "ctm": list(map(ctm_text, CALLS))}
    files["wav.scp"] = [f"{call.recording} {folder.parent / call.recording}.wav\n" for call in CALLS]
    for call in CALLS:
        for number, first in enumerate(range(0, len(call), length)):
            name, part = f"{call.recording}-{first:03}", call.take(slice(first, first + length))
            files["text"].append(f"{name} {' '.join(part.words).capitalize()}{mark}\n")
            files["segments"].append(f"{name} {call.recording} {part.start[0]} {part.end[-1]}\n")
            files["utt2spk"].append(f"{name} speaker{number % 2}\n")
    for name, lines in files.items():
        (folder / name).write_text("".join(lines))


def test_other_labels_speakers_and_segments_give_the_same_features(tmp_path):
    for call in CALLS:
        soundfile.write(tmp_path / f"{call.recording}.wav", speech(call, 8000), 8000)
    found = []
    for length, mark in ((4, "."), (7, "?")):
        write_labelled(tmp_path / str(length), length, mark)
        with Run() as run:
            run.must("--corpus-dir", tmp_path / str(length), "--stop-stage", 3, "--nj", 1)
            (example,) = DataFolder(run.folder / "data/train").examples([DataSet("ref")], Norms())
            found.append((example, (run.folder / "data/aligned/ref/inputs.jsonl.gz").read_bytes()))
    (first, first_inputs), (second, second_inputs) = found
    assert first.reference.speakers != second.reference.speakers and first.reference.text != second.reference.text
    assert first_inputs == second_inputs and first.observation.tokens == second.observation.tokens
    assert "turn.voice_change" in first.observation.features.columns
    np.testing.assert_equal(first.observation.features.columns, second.observation.features.columns)


def test_maxent_learns_nothing_from_an_interpolation_of_random_labels(tmp_path):
    """In sample, the language models know these labels by heart, and MaxEnt would weigh their posteriors heavily."""
    random = np.random.default_rng(0)
    words = [f"w{word}{'.' if random.random() < 0.2 else ''}" for word in random.integers(200, size=12000)]
    (tmp_path / "noise.txt").write_text(" ".join(words))
    models = only(
        hmm_words="{}",
        pairs="{kind: ngram, order: 2}",
        mixed="{kind: interpolation, members: [hmm_words, pairs]}",
        maxent="{posteriors: [mixed], order: 1, min_count: 100000, variances: [1.0]}",
    )
    (tmp_path / "noise.yaml").write_text("corpus: {reference: noise.txt}\n" + models)
    with Run(tmp_path / "noise.yaml") as run:
        run.must("--stop-stage", 6)
        data = DataFolder(run.folder / "data/train").examples([DataSet("ref")], Norms())
        mixed, maxent = (prosody.load_model(run.folder / "exp" / name).segmenter for name in ("mixed", "maxent"))
    assert np.corrcoef(observed(data, mixed.posteriors), labels(data))[0, 1] > 0.5
    assert observed(data, maxent.posteriors)[labels(data)].mean() < 0.35
