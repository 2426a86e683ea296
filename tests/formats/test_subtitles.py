"""Subtitles by the broadcasters' rules."""

import tempfile
from dataclasses import replace
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pysubs2
import pytest
from conftest import CASES, TALK, ctm_text, segmented, timed
from hypothesis import given
from hypothesis import strategies as st
from subtitle_faults import fault_counts

import prosody
from prosody.text.subtitling.cutting import _cheapest_counts

LONG = (
    "We flew with Dr. Maria Lopez to the north of New Mexico for a meeting about the sale of twenty five thousand "
    "acres of land, and the owners of the ranch gave us a tour of the place in an old truck on the first day."
)


def content(transcripts, format="srt", **options):
    with tempfile.TemporaryDirectory() as folder:
        prosody.write(transcripts, path := Path(folder, f"a.{format}"), **options)
        return path.read_text()


def cues(transcripts, **options):
    return list(pysubs2.SSAFile.from_string(content(transcripts, **options), "srt"))


def lines(found):
    return [line for cue in found for line in cue.plaintext.splitlines()]


@st.composite
def channels(draw):
    """One or two, with any pace, overlaps and speakers."""
    found = []
    for channel in "AB"[: draw(st.integers(1, 2))]:
        word = st.sampled_from(["yes.", "we", "went,", "home?", "afterwards", "uncharacteristically"])
        gaps = st.sampled_from([0, 0.02, 0.1, 0.3, 0.3, 0.5, 9])
        words, steps, lengths, speakers = zip(
            *draw(st.lists(st.tuples(word, gaps, gaps, gaps), min_size=1, max_size=50))
        )
        start = np.cumsum(steps)
        whole = segmented(" ".join(f"{word[:-1]}{at}{word[-1]}" for at, word in enumerate(words)), channel=channel)
        found.append(replace(whole, start=start, end=start + lengths, speakers=["xy"[own > 1] for own in speakers]))
    return found


@given(channels())
def test_any_timing_gives_all_words_and_no_avoidable_fault(transcripts):
    found = cues(transcripts)
    assert not fault_counts(found)["any avoidable fault"]
    shown = [word for line in lines(found) for word in line.removeprefix("- ").split()]
    said = [word for transcript in transcripts for word in transcript.text]
    assert shown == said if len(transcripts) == 1 else sorted(shown) == sorted(said)


@given(channels(), st.integers(1, 4), st.integers(26, 60))
def test_voice_tags_give_each_word_its_speaker_within_any_limits(transcripts, most_lines, width):
    with tempfile.TemporaryDirectory() as folder:
        prosody.write(transcripts[:1], path := Path(folder, "a.vtt"), lines=most_lines, line_width=width)
        (again,), found = prosody.read(path), pysubs2.load(str(path))
    assert again.speakers == [f"Speaker {name}" for name in transcripts[0].speakers]
    assert max(map(len, lines(found))) <= width and max(len(lines([cue])) for cue in found) <= most_lines


@given(st.integers(1, 7), st.integers(0, 99))
def test_the_cuts_are_the_cheapest_of_all(size, seed):
    cost = np.random.default_rng(seed).random((size, size + 1))
    cost[(np.arange(size)[:, None] + np.arange(size + 1) > size) | (np.arange(size + 1) == 0)] = np.inf
    ways = [[0, *cuts, size] for count in range(size) for cuts in combinations(range(1, size), count)]
    best = min(ways, key=lambda edges: sum(cost[first, stop - first] for first, stop in pairwise(edges)))
    assert (_cheapest_counts(cost)[best[:-1]] == np.diff(best)).all()


@pytest.mark.parametrize("width", range(28, 46, 3))
def test_no_break_after_an_article_or_inside_a_name_or_number(width):
    found = lines(cues([segmented(LONG)], line_width=width))
    assert not {line.split()[-1] for line in found} & set("with Dr. Maria to the of New a an twenty five in on".split())


def test_short_cues_last_into_the_silence_or_are_merged(cli):
    found = pysubs2.SSAFile.from_string(cli("segment", CASES / "subtitles/short_cues.json", "--format", "srt").out)
    assert not fault_counts(found) and (found[1].text, found[1].start, found[1].duration) == ("Yes.", 1980, 834)
    assert [cue.plaintext for cue in cues([segmented("Yes. Good. Go on.", pause=0.05)])] == ["Yes. Good. Go on."]


def test_the_options_set_the_times():
    one = [segmented("Thank you for coming.")]
    assert cues(one, min_seconds=3)[0].duration == 3000 and cues(one, reading_speed=10)[0].duration == 2100
    assert max(cue.duration for cue in cues([segmented(LONG)], max_seconds=2)) <= 2000
    assert max(len(cue.plaintext) for cue in cues([segmented(LONG)], max_chars=30)) <= 30


def test_a_recognisers_loop_is_shown_once(cli):
    result = cli("segment", CASES / "subtitles/loop.json", "--format", "srt")
    found = pysubs2.SSAFile.from_string(result.out)
    assert not fault_counts(found) and [cue.start for cue in found] == [500, 2400, 4400] and "at 2.40 s" in result.err
    assert lines(cues([segmented("Thank you. Thank you.")])) == ["Thank you.", "Thank you."]


def test_turns_are_marked(cli):
    assert "00:00:02,020 --> 00:00:02,940\n- the main office." in (
        cli("segment", CASES / "subtitles/speaker_in_cue.json", "--format", "srt").out.lower()
    )
    quick = replace(segmented("Ready? Yes.", pause=0.05), speakers=["Ann", "<b>"])
    assert lines(cues([quick])) == ["- Ready?", "- Yes."]
    assert "<v Ann>Ready?</v>\n<v &lt;b&gt;>Yes.</v>" in content([quick], "vtt")


def test_another_channels_word_comes_near_its_time():
    other = replace(segmented("Really?", channel="B"), start=np.array([3.0]), end=np.array([3.4]))
    (cue,) = [cue for cue in cues([segmented(LONG), other]) if "- Really?" in cue.text]
    assert cue.start < 5500 and cue.end > 3400


def test_a_written_number_stays_on_while_it_is_said(en):
    said = timed("It was seven hundred and seventy seven thousand dollars.")
    assert cues([en.segment(said, numbers=True)])[-1].end == round(1000 * said.end[-1])


def test_a_long_recording_is_cut_like_its_parts():
    assert lines(cues([segmented(" ".join([LONG] * 100))])) == lines(cues([segmented(LONG)])) * 100


@pytest.mark.parametrize("format", ["srt", "vtt", "md"])
def test_a_stream_gives_what_the_file_does(cli, talk, format):
    whole = cli("segment", "talk.ctm", "--format", format).out
    assert cli("segment", "talk.ctm", "--format", format, "--stream").out.replace(",", "") == whole.replace(",", "")
    Path("two.ctm").write_text(ctm_text(talk) + ctm_text(timed(TALK, "other")))
    assert "holds one recording" in cli("segment", "two.ctm", "--format", format, "--stream").err


@pytest.mark.parametrize(
    "options",
    ["--lines 0", "--line-width 0", "--reading-speed nan", "--min-seconds 3 --max-seconds 2", "--lines 1 --format tsv"],
)
def test_bad_options_are_refused(cli, talk, options):
    result = cli("segment", "talk.ctm", "--format", "srt", *options.split())
    assert (result.status, result.out) == (1, "") and "error" in result.err
