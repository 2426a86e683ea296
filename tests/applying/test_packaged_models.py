"""The packaged models, through the command and the API."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import ROOT, TALK, ctm_text, speech, timed

import prosody
from prosody.plumbing.model_folder import PACKAGED
from prosody.transcripts.words import units_from_marks

ENDS = np.flatnonzero(units_from_marks(TALK.split())).tolist()


def ends(result):
    return [at for at, unit in enumerate(result.column("su")) if unit != "-"]


@pytest.mark.parametrize("model", ["en", "en-fast"])
def test_sentences_from_timed_words(cli, talk, model):
    result = cli("segment", "talk.ctm", "--model", model, "--format", "tsv")
    assert list(result.rows[0])[:8] == ["recording", "channel", "start", "end", "word", "su_prob", "su", "text"]
    assert list(result.rows[0])[8:] == (["filler", "filler_prob", "edit", "edit_prob"] if model == "en" else [])
    assert (ends(result), result.column("word")) == (ENDS, talk.words)
    assert list(map(float, result.column("end"))) == talk.end.tolist()


def test_questions_commas_and_casing_from_bare_text(cli):
    lines = cli(
        "segment", "-", stdin=b"how are you doing today well i just got back from london and i am tired"
    ).out.splitlines()
    assert lines[0] == "How are you doing today?" and lines[1].startswith("Well, I just got back from London")


def test_case_punctuation_and_non_words_do_not_change_the_decisions(en, talk):
    plain = en.segment(talk)
    for words in ([word.upper() for word in talk.words], TALK.split(), [f"{word}(2)" for word in talk.words]):
        other = en.segment(replace(talk, words=words), input_marks="ignore")
        assert (other.words, other.text, other.su_prob.tolist()) == (words, plain.text, plain.su_prob.tolist())
    places, extra = [0, 3, 5, len(talk)], ["<sil>", "[noise]", "<unk>", "<eps>"]
    noisy = en.segment(
        prosody.Transcript.from_words(
            np.insert(np.array(talk.words, object), places, extra),
            *(np.insert(t, places, 1.0) for t in (talk.start, talk.end)),
        )
    )
    assert np.delete(noisy.su_prob, np.add(places, range(4))).tolist() == plain.su_prob.tolist()
    assert [s.text for s in noisy.sentences()][1].startswith("[noise] Thank you <unk> for") and len(
        noisy.sentences()
    ) == len(ENDS)


def test_a_recognisers_own_capitals_quotes_and_abbreviations_are_kept(en):
    words = ["I", "met", "Mr.", "McKay.", "He", "said", '"hello."', "The", "dogs'", "owner", "left."]
    shown = " ".join(en.segment(prosody.Transcript.from_words(words), input_marks="ignore").text)
    assert "Mr. McKay" in shown and '"hello"' in shown.lower() and "dogs' owner" in shown and ".." not in shown


@pytest.mark.parametrize(
    ("content", "text"), [("", ""), (";; nothing\n", ""), ("r 1 0 1 yes\n", "Yes.\n"), ("r 1 0 1 <sil>\n", "")]
)
@pytest.mark.parametrize("model", ["en", "en-fast"])
def test_one_word_and_no_words(cli, model, content, text):
    Path("a.ctm").write_text(content)
    assert cli("segment", "a.ctm", "--model", model)[:2] == (0, text)
    assert all(
        cli("segment", "a.ctm", "--format", name).status == 0
        for name in ("tsv", "json", "srt", "rttm", "textgrid", "lhotse")
    )


@pytest.mark.parametrize("style", ["abutting", "starts only", "some untimed", "zero length"])
def test_odd_timings_do_not_mislead(en, talk, style):
    odd = {
        "abutting": replace(talk, end=np.append(talk.start[1:], talk.end[-1])),
        "starts only": replace(talk, end=talk.end * np.nan),
        "some untimed": replace(
            talk,
            **{name: np.where(np.arange(len(talk)) % 5 == 0, np.nan, getattr(talk, name)) for name in ("start", "end")},
        ),
        "zero length": replace(talk, end=np.where(np.arange(len(talk)) % 9 == 0, talk.start, talk.end)),
    }[style]
    assert np.flatnonzero(en.segment(odd).su).tolist() == ENDS


@pytest.mark.parametrize(("name", "rate"), [("a.flac", 8000), ("a.mp3", 44100), ("a.opus", 48000), ("a.sph", 16000)])
def test_the_transcripts_channel_picks_the_audio_channel(cli, talk, name, rate):
    options = {"a.opus": {"format": "OGG", "subtype": "OPUS"}, "a.sph": {"format": "NIST"}}.get(name, {})
    soundfile.write(name, np.column_stack([speech(talk, rate, 120), speech(talk, rate, 220)]), rate, **options)
    Path("two.ctm").write_text(ctm_text(talk) + ctm_text(replace(talk, channel="B")))
    pitch = cli("features", "two.ctm", "--audio", name, "--no-context").column("f0.mean")
    assert [float(pitch[at]) for at in (1, len(talk) + 1)] == pytest.approx([120, 220], rel=0.02)


def test_audio_that_is_silent_a_little_short_or_wrong(cli, talk):
    samples = speech(talk)
    for name, content in (("silent", samples * 0), ("short", samples[:-8000]), ("wrong", samples[:16000])):
        soundfile.write(f"{name}.wav", content, 16000)
    assert cli("segment", "talk.ctm", "--audio", "silent.wav").out == cli("segment", "talk.ctm").out
    assert ends(cli("segment", "talk.ctm", "--audio", "short.wav", "--format", "tsv")) == ENDS
    assert cli("segment", "talk.ctm", "--audio", "wrong.wav")[:2] == (1, "")
    assert "right audio" in cli("segment", "talk.ctm", "--audio", "wrong.wav").err


def test_one_bad_recording_is_named_and_the_others_are_finished(cli, talk):
    Path("all.ctm").write_text(
        "".join(ctm_text(replace(talk, recording=name)) for name in ("broken", "talk", "absent"))
    )
    Path("broken.wav").write_bytes(b"RIFF")
    result = cli("segment", "all.ctm", "--audio", ".", "--format", "tsv")
    assert (result.status, {row["recording"] for row in result.rows}) == (1, {"talk"})
    assert "broken" in result.err and "absent" in result.err


def test_a_diarisers_speakers_are_used(cli):
    words = timed("i think we should go there on monday or maybe on tuesday", pause=0)
    Path("a.ctm").write_text(ctm_text(words))
    change = words.start[8]
    Path("a.rttm").write_text(
        f"SPEAKER talk 1 0 {change} <NA> <NA> ann <NA> <NA>\nSPEAKER talk 1 {change} 2 <NA> <NA> bob <NA> <NA>\n"
    )
    plain, labelled = (
        cli("segment", "a.ctm", "--format", "tsv"),
        cli("segment", "a.ctm", "--speakers", "a.rttm", "--format", "tsv"),
    )
    assert labelled.column("speaker") == ["ann"] * 8 + ["bob"] * 4
    assert float(labelled.rows[7]["su_prob"]) > 2 * float(plain.rows[7]["su_prob"])


def test_the_threshold_trades_precision_for_recall(en):
    words = prosody.read(ROOT / "egs/demo/corpus/script.txt")
    eager, careful = (prosody.score(words, en.segment(words, threshold=p, input_marks="ignore")) for p in (0.1, 0.9))
    assert eager.recall > careful.recall + 10 and careful.precision > eager.precision + 5


def test_long_sentences_are_split_where_they_are_likeliest_to_end(en, talk):
    limited = en.segment(talk, threshold=0.999999, max_seconds=2.5)
    assert np.flatnonzero(limited.su).tolist() == ENDS
    assert max(len(sentence.text) for sentence in en.segment(talk, max_chars=20).sentences()) <= 20


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: os.truncate(next(folder.glob("parts/*/*.npz")), 100), "is damaged"),
        (lambda folder: (folder / "norms.json").unlink(), "is damaged: norms.json"),
        (lambda folder: (folder / "model.yaml").write_text("format: 99"), "needs a newer prosody"),
        (
            lambda folder: (folder / "model.yaml").write_text("!!python/object/apply:os.system [touch ran]"),
            "is damaged: model.yaml",
        ),
        (lambda folder: (folder / "model.yaml").unlink(), "neither a folder"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(cli, talk, damage, message):
    damage(shutil.copytree(PACKAGED / "en-fast", Path("model")))
    assert message in cli("segment", "talk.ctm", "--model", "model").err
    assert not Path("ran").exists()


def test_the_packaged_models_keep_to_their_sizes():
    def megabytes(*names):
        return sum(path.stat().st_size for name in names for path in (PACKAGED / name).rglob("*")) / 1e6

    assert megabytes("en", "en-fast") <= 30 and megabytes("events") <= 5 and megabytes("de") <= 8
