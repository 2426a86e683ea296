"""Frame shifts, places and alignment are worked out, or else nothing that may be wrong is used."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile
from conftest import TALK, needs, speech, timed
from hypothesis import given
from hypothesis import strategies as st

from prosody.formats.segments import Segment
from prosody.lattice.archive import Archive
from prosody.lattice.boundaries import _cut_log_odds
from prosody.lattice.surroundings import Surroundings
from prosody.lattice.timing import work_out

SPOKEN = timed(TALK)
CUTS = (0, 3, 11, 16, len(SPOKEN))  # 11 is inside a sentence
DECODE = "exp/chain/tdnn/decode_dev"
LATTICES = f"{DECODE}/lat.1.ark"


def put(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def decode(shift=0.03, key="talk_{n}", path=LATTICES, aligned=True, spoken=SPOKEN, cuts=CUTS):
    """Write the talk as a decoder's lattices with spelled words. Returns their segments."""
    start, end = (np.rint(times / shift).astype(int) for times in (spoken.start, spoken.end))
    text, segments = "", {}
    for n, (first, stop) in enumerate(zip(cuts, cuts[1:])):
        at = low = start[first] - (2 if start[first] - 2 > end[first - 1] or not first else 0)
        arcs = []
        for word in range(first, stop):
            arcs += [("<eps>", [2] + [1] * (start[word] - at - 1))] if start[word] > at else []
            arcs.append((spoken.words[word], [2 * word + 20] + [2 * word + 19] * (end[word] - start[word] - 1)))
            at = end[word]
        if not aligned:  # as after determinising: no arcs for pauses, and cuts inside the words
            frames = [frame for _, own in arcs for frame in own]
            edges = [0, *(start[first + 1 : stop] - low + 3), len(frames)]
            arcs = [(word, frames[a:b]) for word, a, b in zip(spoken.words[first:stop], edges, edges[1:])]
        name = key.format(n=n, start=round(100 * low * shift), end=round(100 * at * shift))
        lines = [f"{s} {s + 1} {word} 0,0,{'_'.join(map(str, own))}\n" for s, (word, own) in enumerate(arcs)]
        text += f"{name}\n{''.join(lines)}{len(arcs)}\n\n"
        segments[name] = Segment("talk", low * shift, None, at * shift)
    put(path, text)
    return segments


def put_segments(path, segments):
    put(path, "".join(f"{key} talk {place.start:.3f} {place.end:.3f}\n" for key, place in segments.items()))


def best(cli, *options, path=LATTICES):
    return cli("lattice", "best-path", path, *options, "--format", "tsv")


def times(result, column="start"):
    return np.array([float(time or "nan") for time in result.column(column)])


def has_right_durations(result):
    return times(result, "end") - times(result) == pytest.approx(SPOKEN.end - SPOKEN.start, abs=0.041)


def boundaries(cli, *options):
    result = cli("lattice", "segment", LATTICES, "out.txt", *options)
    assert result.status == 0, result.err
    return [n for n, unit in enumerate(best(cli, path="out.txt").column("su")) if unit != "-"]


@pytest.mark.parametrize("shift", [0.01, 0.015, 0.02, 0.03, 0.04])
def test_the_segments_give_the_frame_shift(cli, shift):
    put_segments("given", decode(shift))
    result = best(cli, "--segments", "given")
    assert times(result) == pytest.approx(SPOKEN.start, abs=shift)
    assert (f"a frame lasts {shift} s" in result.err) == (shift != 0.01)


@pytest.mark.parametrize("place", [f"{DECODE}/segments", "exp/chain/segments", "data/dev_hires/segments"])
def test_segments_are_found_near_by(cli, monkeypatch, tmp_path, place):
    put_segments(place, decode(0.02))
    put("data/a_train/segments", "other talk 0 1\n")
    put_segments("data/b_other/segments", {f"talk_{n}": Segment("talk", 50, None, 99) for n in range(4)})
    monkeypatch.chdir(tmp_path.parent)
    result = best(cli, path=tmp_path / LATTICES)
    assert times(result) == pytest.approx(SPOKEN.start, abs=0.02) and place in result.err
    assert set(result.column("recording")) == {"talk"}


def test_segments_of_other_lengths_are_not_used(cli):
    put_segments(f"{DECODE}/segments", {key: Segment("talk", 50, None, 99) for key in decode()})
    result = best(cli)
    assert "is not used" in result.err and times(result)[0] < 1 and has_right_durations(result)


def test_keys_that_spell_their_times_place_the_lattices(cli):
    decode(0.02, "talk-A_{start:06d}-{end:06d}")
    result = best(cli)
    assert times(result) == pytest.approx(SPOKEN.start, abs=0.02) and set(result.column("recording")) == {"talk-A"}


def test_other_numbers_in_keys_are_no_times(cli):
    segments = decode(key="103-1240-000{n}")
    assert set(best(cli).column("recording")) == set(segments)


@pytest.mark.parametrize(
    "files",
    [
        {"exp/chain/tdnn/frame_subsampling_factor": "2\n"},
        {f"{DECODE}/frame_shift": "0.02"},
        {"exp/chain/tdnn/frame_subsampling_factor": "2\n", "exp/chain/tdnn/frame_shift": "0.01\n"},
        {"exp/chain/tdnn/frame_subsampling_factor": "2\n", f"{DECODE}/frame_shift": "unreadable"},
    ],
)
def test_the_models_files_give_the_frame_shift(cli, files):
    decode(0.02)
    for path, text in files.items():
        put(path, text)
    assert has_right_durations(best(cli))


def test_lengths_outrank_a_stray_file(cli):
    put_segments("given", decode(0.01))
    put("exp/chain/tdnn/frame_subsampling_factor", "3\n")
    assert has_right_durations(best(cli, "--segments", "given"))


def test_utt2dur_gives_the_frame_shift(cli):
    put("data/dev/utt2dur", "".join(f"{key} {place.end - place.start}\n" for key, place in decode(0.02).items()))
    assert has_right_durations(best(cli))


def test_the_audio_gives_the_frame_shift(cli):
    decode(0.02, "talk", cuts=(0, len(SPOKEN)))
    soundfile.write("talk.wav", speech(SPOKEN), 16000)
    assert "0.02 s" in cli("lattice", "segment", LATTICES, "out", "--audio", "talk.wav").err
    put("data/dev/wav.scp", "talk talk.wav\n")
    assert has_right_durations(best(cli))


@given(st.sampled_from([0.01, 0.03]), st.floats(0.75, 1.5))
def test_the_speaking_rate_tells_a_chain_model_from_others(tmp_path_factory, shift, slowness):
    path = tmp_path_factory.mktemp("alone") / "lat.1"
    spoken = SPOKEN.from_words(SPOKEN.words, SPOKEN.start * slowness, SPOKEN.end * slowness)
    segments = decode(shift, path=path, spoken=spoken)
    for lattice in Archive().read(path):
        assert lattice.time[-1] == pytest.approx(segments[lattice.key].end - segments[lattice.key].start)


@pytest.mark.parametrize("shift", [0.04, 0.02])
@pytest.mark.parametrize("letter_seconds", [0.04, 0.055, 0.07])
def test_the_speaking_rate_tells_k2s_usual_shifts_apart(tmp_path, shift, letter_seconds):
    start = np.arange(31) * 10 * letter_seconds
    decode(
        shift,
        path=tmp_path / "lat.1",
        spoken=SPOKEN.from_words(["wonderful"] * 30, start[:-1], start[1:]),
        cuts=(0, 30),
    )
    archive = Archive()
    lattices = list(archive.read(tmp_path / "lat.1"))
    assert work_out(lattices, archive.symbols, "k2", Surroundings([])).frame_shift == shift


def test_times_are_unknown_where_nothing_tells_the_frame_shift(cli):
    decode(0.06)
    result = best(cli)
    assert np.isnan(times(result)).all() and "pass --frame-shift" in result.err
    assert "no times" in cli("lattice", "convert", LATTICES, "slf/", "--format", "slf").err
    assert "t=" not in Path("slf/talk_0.slf").read_text()
    assert has_right_durations(best(cli, "--frame-shift", 0.06))


@pytest.mark.parametrize("job", ["segment", "convert", "recompose", "best-path"])
@pytest.mark.parametrize(("true", "given"), [(0.03, 0.01), (0.01, 0.03)])
def test_a_frame_shift_that_contradicts_the_segments_is_refused(cli, job, true, given):
    put_segments("given", decode(true))
    output = ["-o", "out"] if job == "best-path" else ["out"]
    result = cli("lattice", job, LATTICES, *output, "--segments", "given", "--frame-shift", given)
    assert result.status == 1 and f"the frames last {true} s" in result.err and not Path("out").exists()


def test_segments_that_are_too_short_are_refused(cli):
    put_segments("given", {key: Segment("talk", 5, None, 5.2) for key in decode()})
    assert "check --segments" in best(cli, "--segments", "given").err


def test_sentences_are_the_same_without_options(cli):
    put_segments("data/dev/segments", decode())
    assert boundaries(cli) == boundaries(cli, "--segments", "data/dev/segments", "--frame-shift", 0.03)
    assert boundaries(cli) == [2, 8, 15, 22, 27]


@pytest.mark.parametrize("aligned", [True, False])
def test_a_sentence_goes_on_in_the_next_lattice_without_segments(cli, aligned):
    decode(aligned=aligned)
    found = boundaries(cli)
    assert 10 not in found and {2, 15} <= set(found)


def test_cuts_count_as_much_as_they_seem_to_lie_at_sentence_ends():
    anywhere = np.random.default_rng(0).beta(0.1, 1.2, 20_000)
    ends = anywhere[np.random.default_rng(1).random(len(anywhere)) < anywhere]
    assert _cut_log_odds(anywhere[:1000], anywhere.mean()) < 0.5
    assert _cut_log_odds(np.append(ends[:500], anywhere[:500]), anywhere.mean()) == pytest.approx(2.65, abs=0.3)


def test_unaligned_lattices_give_words_without_times(cli):
    put_segments("given", decode(aligned=False))
    result = best(cli, "--segments", "given")
    assert result.column("word") == SPOKEN.words and np.isnan(times(result)).all()
    assert result.err.count("lattice-align-words") == 1
    copy = cli("lattice", "convert", LATTICES, "-")
    assert copy.out.split() == Path(LATTICES).read_text().replace("\n\n", " 0,0,\n").split() and not copy.err


@needs("lattice-determinize")
@pytest.mark.parametrize("program", ["lattice-copy", "lattice-determinize", "lattice-push"])
def test_kaldis_own_tools_keep_or_spoil_the_alignment(cli, program):
    decode()
    cli("lattice", "convert", LATTICES, "ark:ids.ark", "--words-out", "words.txt")
    subprocess.run([program, "ark:ids.ark", "ark:theirs.ark"], check=True, capture_output=True)
    result = best(cli, "--words", "words.txt", path="theirs.ark")
    assert has_right_durations(result) if program == "lattice-copy" else np.isnan(times(result)).all()


def test_found_segments_do_not_hide_the_audio_of_single_utterances(cli):
    put_segments("data/dev/segments", segments := decode())
    samples = speech(SPOKEN)
    Path("clips").mkdir()
    soundfile.write("talk.wav", samples, 16000)
    for key, place in segments.items():
        soundfile.write(f"clips/{key}.wav", samples[int(16000 * place.start) : int(16000 * place.end)], 16000)
    for audio, is_placed in (("talk.wav", True), ("clips", False)):
        result = cli("lattice", "segment", LATTICES, "out", "--audio", audio)
        assert result.status == 0 and ("are placed" in result.err) == is_placed, result.err
