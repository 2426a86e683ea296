"""Files as recognisers and editors really write them."""

import gzip
import json
from pathlib import Path

import lhotse
import numpy as np
import pytest
from lhotse.supervision import AlignmentItem

import prosody

CTM = "rec A 0.00 0.30 hello\nrec A 0.50 0.25 world\n"
HELLO, WORLD = {"word": "hello", "start": 0.0, "end": 0.3}, {"word": "world", "start": 0.5, "end": 0.75}
LONG_GRID = (
    'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 1\ntiers? <exists>\nsize = 1\nitem []:\n'
    '    item [1]:\n        class = "IntervalTier"\n        name = "Jo - words"\n        xmin = 0\n        xmax = 1\n'
    "        intervals: size = 3\n"
    + "".join(
        f'        intervals [{n}]:\n            xmin = {a}\n            xmax = {b}\n            text = "{w}"\n'
        for n, (a, b, w) in enumerate([(0, 0.3, "hello"), (0.3, 0.5, ""), (0.5, 0.75, "world")], 1)
    )
)
SHORT_GRID = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n1\n<exists>\n1\n'
SHORT_GRID += '"IntervalTier"\n"words"\n0\n1\n2\n0\n0.3\n"hello"\n0.5\n0.75\n"world"\n'
SAME_WORDS = {
    "ctm": CTM,
    "ctm with a BOM, CRLF and tabs": "\ufeff" + CTM.replace(" ", "\t").replace("\n", "\r\n\r\n"),
    "ctm with comments and negative confidences": ";; made by a decoder\n" + CTM.replace("\n", " -3.5\n"),
    "whisper": json.dumps(
        {
            "text": "x",
            "segments": [
                {"tokens": [1], "words": [{**w, "word": " " + w["word"], "probability": 1}]} for w in (HELLO, WORLD)
            ],
        }
    ),
    "faster-whisper": json.dumps([{"text": "hello world", "words": [HELLO, WORLD]}], indent=2),
    "whisperx": json.dumps(
        {"segments": [{"words": [{**HELLO, "score": 0.5, "speaker": "S0"}, WORLD]}], "word_segments": [HELLO, WORLD]}
    ),
    "transformers": json.dumps(
        {
            "text": "x",
            "chunks": [{"text": " hello", "timestamp": [0, 0.3]}, {"text": " world", "timestamp": [0.5, 0.75]}],
        }
    ),
    "vosk": "\n".join(
        json.dumps(v, indent=2)
        for v in ({"partial": "he"}, {"result": [HELLO], "text": "hello"}, {"text": ""}, {"result": [WORLD]})
    ),
    "vosk alternatives": json.dumps({"alternatives": [{"result": [HELLO, WORLD]}, {"result": [WORLD]}]}),
    "long textgrid": LONG_GRID,
    "short textgrid": SHORT_GRID,
    "rttm": "LEXEME r 1 0 0.3 hello lex s <NA>\nSU r 1 0 0.75 <NA> question s <NA>\n"
    "LEXEME r 1 0.5 0.25 world lex s <NA> <NA>\n",
    "tsv": "recording\tchannel\tstart\tend\tword\nr\t1\t0\t0.3\thello\nr\t1\t0.5\t0.75\tworld\n",
}


@pytest.fixture
def read(tmp_path):
    def from_content(content, name="input", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return prosody.read(tmp_path / name, **options)

    return from_content


def rows(transcript):
    return list(zip(transcript.words, transcript.start.tolist(), transcript.end.tolist()))


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("name", SAME_WORDS)
def test_formats_are_recognised_by_their_content(read, name, compress):
    assert [rows(t) for t in read(compress(SAME_WORDS[name].encode()))] == [[("hello", 0, 0.3), ("world", 0.5, 0.75)]]


@pytest.mark.parametrize("name", SAME_WORDS)
def test_standard_input(cli, name):
    assert cli("segment", "-", "--format", "tsv", stdin=SAME_WORDS[name].encode()).column("word") == ["hello", "world"]


def test_a_textgrid_in_utf16(read):
    (transcript,) = read(LONG_GRID.replace("world", "Tür").encode("utf-16"), "a.TextGrid")
    assert (transcript.words, transcript.channel) == (["hello", "Tür"], "Jo")


def test_whisperx_numerals_have_no_times(read):
    (transcript,) = read(json.dumps({"segments": [{"speaker": "S1", "words": [HELLO, {"word": "2014"}, WORLD]}]}))
    assert (np.isnan(transcript.start).tolist(), transcript.speakers) == ([False, True, False], ["S1"] * 3)


@pytest.mark.parametrize(("stamps", "start"), [([0.1, 0.2, 0.6, 0.7, 0.7], [0.1, 0.6]), ([], [np.nan] * 2)])
def test_sherpa_onnx_subwords(read, stamps, start):
    (transcript,) = read(
        json.dumps({"text": "x", "tokens": ["▁HE", "LLO", " T", "<0xC3>", "<0x9C>"], "timestamps": stamps})
    )
    assert transcript.words == ["HELLO", "TÜ"] and np.isnan(transcript.end).all()
    assert np.array_equal(transcript.start, start, equal_nan=True)


def test_interleaved_recordings_come_out_in_input_order(cli):
    Path("in.ctm").write_text("b 1 0 0.3 one\na left 0 0.3 two\nb 1 0.4 0.3 three\na right 0 1 four\n")
    result = cli("segment", "in.ctm", "--format", "tsv")
    assert (result.column("word"), result.column("channel")) == (
        ["one", "two", "three", "four"],
        ["1", "left", "1", "right"],
    )


def test_a_ctm_is_placed_by_its_segments(read, tmp_path):
    content = "late 1 0.5 0.25 world\nearly 1 0.1 0.2 hello\n"
    (tmp_path / "places").write_text("early rec 3.0 5.0\nlate rec 10.0 12.0\n")
    assert rows(read(content, segments=tmp_path / "places")[0]) == [("hello", 3.1, 3.3), ("world", 10.5, 10.75)]
    (tmp_path / "places").rename(tmp_path / "segments")
    assert [t.recording for t in read(content) + read(CTM)] == ["rec", "rec"]
    with pytest.raises(prosody.ProsodyError, match="line 3: the utterance other"):
        read(content + "other 1 0 1 x\n")


def test_stm_markup(read):
    (transcript,) = read(
        "r A jo 5 9 <o,f0,male> (uh) { gonna / going to } { @ / um } go\nr A al 0 4 well then\n"
        "r A gap 4 5 IGNORE_TIME_SEGMENT_IN_SCORING\n",
        "a.stm",
    )
    assert (transcript.words, np.flatnonzero(transcript.su).tolist()) == (["well", "then", "uh", "gonna", "go"], [1, 4])
    assert np.isnan(transcript.start).all() and transcript.speakers[1:3] == ["al", "jo"]


def test_lhotse_alignments_are_relative_to_the_recording(tmp_path, talk):
    recording = lhotse.Recording.from_file(tmp_path / "talk.wav")
    items = [AlignmentItem("", 2.0, 0.1), AlignmentItem("hello", 2.1, 0.3), AlignmentItem("world", 2.5, 0.25)]
    alignment = {"word": items, "phone": [AlignmentItem("SIL", 2.0, 0.1), AlignmentItem("W", 2.5, 0.1)]}
    supervisions = lhotse.SupervisionSet(
        [lhotse.SupervisionSegment("s", "talk", 2.0, 1.0, text="Hello world.", alignment=alignment)]
    )
    cuts = (
        lhotse.CutSet.from_manifests(lhotse.RecordingSet([recording]), supervisions).trim_to_supervisions().to_eager()
    )
    for manifest in (supervisions, cuts):
        manifest.to_file(tmp_path / "manifest.jsonl.gz")
        (transcript,) = prosody.read(tmp_path / "manifest.jsonl.gz")
        assert rows(transcript) == [("hello", 2.1, 2.4), ("world", 2.5, 2.75)]
        assert (transcript.phones.symbols, transcript.phones.word.tolist(), transcript.text) == (
            ["W"],
            [1],
            ["Hello", "world."],
        )
    assert transcript.audio.path == str(tmp_path / "talk.wav")


def test_a_kaldi_data_dir_runs_no_command_unless_told_to(cli, talk):
    Path("data").mkdir()
    Path("data/text").write_text("talk " + Path("talk.txt").read_text())
    Path("talk.ctm").rename("data/ctm")
    Path("data/wav.scp").write_text("talk touch ran && cat talk.wav |\n")
    assert "--allow-pipes" in cli("segment", "data").err
    assert cli("segment", "data", "--no-audio", "--format", "tsv").column("start")[0] == "0.20"
    assert not Path("ran").exists()
    assert cli("segment", "data", "--allow-pipes").status == 0 and Path("ran").exists()


def test_mde_markup(read, tmp_path):
    marked = "A: <i> well </i> [ the * cat ]* <u> the dog </u> left /, { sorry } /. did it //?\nB: no /~\n"
    (transcript,) = read(marked, "a.mde")
    flagged = {name: np.flatnonzero(values).tolist() for name, values in transcript.annotations.items()}
    assert flagged == {
        "aside": [6],
        "edit": [1, 2],
        "correction": [3, 4],
        "filler": [0],
        "interruption": [1, 2],
        "mde_symbol": [5, 6, 8, 9],
    }
    assert transcript.su.tolist() == [0, 0, 0, 0, 0, 0, 1, 0, 2, 3]
    assert np.flatnonzero(read(marked, "a.mde", boundaries=["//?", "/,"])[0].su).tolist() == [5, 8]
    prosody.write([transcript], tmp_path / "b.mde")
    assert (tmp_path / "b.mde").read_text().split()[4:] == marked.split()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ctm", CTM + "rec A 1.0 word\n", "line 3: expected `file channel"),
        ("a.ctm", "rec A 0,5 0,3 word\n", "line 1: the start '0,5' is not a finite number; use a decimal point"),
        ("a.ctm", "rec A nan 0.3 word\n", "line 1"),
        ("a.ctm", "rec A 0 0.3 two words\n", "line 1: the confidence"),
        ("a.ctm", "rec A 0 0.3 Tür\n".encode("latin-1"), "is not UTF-8"),
        ("a.ctm", CTM.encode("utf-16"), "is not UTF-8"),
        ("a.ctm.gz", gzip.compress(CTM.encode(), mtime=0)[:-9], "truncated"),
        ("a.json", '{"segments": [\n{"words": [', "line 2: not valid JSON"),
        ("a.json", '{"colour": 1}', "not the JSON of Whisper"),
        ("a.json", '{"result": [{"word": "a", "start": "soon"}]}', "line 1"),
        ("a.json", "[" * 100000, "nested too deeply"),
        ("a.jsonl", '{"recording_id": "r", "start": 0}\n{"recording_id": "r"}', "line 2: not a Lhotse"),
        ("a.stm", "r A s 0 1 { a / b\n", "line 1: the braces"),
        ("a.rttm", "SPEAKER r 1 0 1 <NA> <NA> s <NA>\n", "--speakers"),
        ("a.TextGrid", "nothing", "not a whole TextGrid"),
        ("a.rttm", "LEXEM r 1 0 1 a lex s <NA>\n", "line 1: 'LEXEM' is no RTTM type"),
        ("a.tsv", "recording\tchannel\tword\tsu\nr\t1\ta\tmaybe\n", "line 2: unknown unit"),
        ("a.mde", "a [ b\n", "never closed"),
        ("a.txt", "x" * 5000, "is it a transcript"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_names_the_file_and_leaves_the_output_alone(cli, name, content, message):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    Path("out.tsv").write_text("precious")
    result = cli("segment", name, "-o", "out.tsv")
    assert (result.status, result.out, Path("out.tsv").read_text()) == (1, "", "precious")
    assert name in result.err and message in result.err
    assert {path.name for path in Path().iterdir()} == {name, "out.tsv"}


@pytest.mark.parametrize("format", ["tsv", "text", "ctm", "json"])
def test_a_large_ctm_gives_the_same_output_in_parts(cli, monkeypatch, format):
    Path("a.ctm").write_text("".join(f"{name} 1 {at} 0.5 yes\n" for at, name in enumerate("aaaabcbcbbddddeeffff")))
    whole = cli("segment", "a.ctm", "--format", format)
    monkeypatch.setattr(prosody.formats.reading, "_PART_WORDS", 3)
    assert ["".join(t.recording for t in part) for part in prosody.formats.read_parts("a.ctm")] == [
        "a",
        "bc",
        "d",
        "ef",
    ]
    assert cli("segment", "a.ctm", "--format", format) == whole
    Path("a.ctm").write_text(Path("a.ctm").read_text() + "broken\n")
    assert cli("segment", "a.ctm", "--format", format)[:2] == (1, "")


def test_quotes_in_a_table_are_text_unless_its_header_has_them(tmp_path):
    (tmp_path / "ours.tsv").write_text('start\tword\n0\t"so\n1\t"yes"\n')
    (tmp_path / "from_r.tsv").write_text('"start"\t"word"\n0\t"""so"\n1\t"""yes"""\n')
    assert [prosody.read(path)[0].words for path in tmp_path.glob("*.tsv")] == [['"so', '"yes"']] * 2


@pytest.mark.parametrize("ids", [("utt1", "utt2"), ("19-198-0000", "19-198-0001"), ("sw02001-A_000098", "sw02001-B_0")])
def test_a_kaldi_text_file_alone_is_not_taken_for_prose(cli, ids):
    Path("words.txt").write_text("".join(f"{name} we left early\n" for name in ids))
    assert "utterance ids" in cli("segment", "words.txt").err
    Path("words.txt").write_text("2019 was a good year\n2020 was not\n")
    assert cli("segment", "words.txt").status == 0
