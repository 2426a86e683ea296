"""Each source's own way of writing words, in files and in streams."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prosody
from prosody.formats import json_documents, json_words, reading
from prosody.formats.pieces import join_pieces
from prosody.formats.reading import read_live
from prosody.formats.respelling import as_in_text
from prosody.formats.rows import Word
from prosody.transcripts.spacing import join_words, split_words
from prosody.transcripts.transcript import ALL_CHANNELS

SAMPLES = Path(__file__).with_name("samples")
CASES = Path(__file__).parents[1] / "cases/transcripts"
SAID = [("We", 0.5, 0.8), ("paid", 0.8, 1.1), ("$3,400.", 1.1, 2.0), ("Really?", 3.0, 3.5)]
NAMES = sorted(path.name for path in SAMPLES.iterdir())


def rows(transcript):
    def known(times):
        return [None if np.isnan(time) else time for time in times.tolist()]

    return list(zip(transcript.words, known(transcript.start), known(transcript.end)))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", NAMES)
def test_every_source_gives_the_same_words_by_name_and_by_content(name, saved):
    unnamed = saved("\ufeff" + (SAMPLES / name).read_text().replace("\n", "\r\n"))
    assert [rows(t) for t in prosody.read(SAMPLES / name) + prosody.read(unnamed)] == [SAID, SAID]


@pytest.mark.parametrize("name", NAMES)
def test_a_stream_gives_the_same_words(name):
    streamed = [(word.word, word.start, word.end) for word in read_live(SAMPLES / name)]
    assert streamed == ([SAID[-1], *SAID[:-1]] if name == "mfa.csv" else SAID)  # a stream cannot be sorted


@pytest.mark.parametrize(
    ("name", "lines"),
    [("words.ctm", 1), ("vosk.jsonl", 2), ("faster_whisper.jsonl", 1), ("sherpa_onnx.jsonl", 3), ("nemo.jsonl", 1)]
    + [("deepgram_live.jsonl", 2), ("assemblyai_live.jsonl", 4), ("words.csv", 2), ("words.srt", 4)],
)
def test_a_stream_is_not_read_ahead(name, lines, monkeypatch):
    unread = iter(everything := (SAMPLES / name).read_text().splitlines(keepends=True))
    monkeypatch.setattr(reading, "read_lines", lambda path, content: unread)
    assert next(read_live("-")).word == "We"
    assert len(everything) - len(list(unread)) == lines


@pytest.mark.parametrize(
    ("name", "audio_channel", "language", "speaker", "confidence"),
    [
        ("assemblyai.json", 1, "en_us", "A", 0.9),
        ("aws.json", ALL_CHANNELS, "en-US", "spk_0", 0.9),
        ("azure_batch.json", 1, "en-US", "1", 0.9),
        ("deepgram.json", ALL_CHANNELS, "en", "0", 0.9),
        ("deepgram_live.jsonl", 1, None, "0", 0.9),
        ("google_v1_diarised.json", ALL_CHANNELS, "en-us", "2", None),
        ("google_v2_batch.json", 1, "en-US", "1", 0.9),
        ("openai_api.json", ALL_CHANNELS, "english", None, None),
        ("rev.json", ALL_CHANNELS, None, "0", 0.9),
        ("speechmatics.json", ALL_CHANNELS, "en", "S1", 0.9),
        ("voices.vtt", ALL_CHANNELS, "en", "Jo Lee", None),
        ("whisperx.json", ALL_CHANNELS, "en", "SPEAKER_00", 0.9),
        ("words.ctm", None, None, None, None),
    ],
)
def test_what_a_source_says_about_its_words_is_kept(name, audio_channel, language, speaker, confidence):
    (transcript,), word = prosody.read(SAMPLES / name), next(read_live(SAMPLES / name))
    assert (transcript.audio_channel, transcript.language) == (audio_channel, language)
    assert (word.language, word.speaker, word.confidence) == (language, speaker, confidence)
    assert transcript.speakers == ([speaker] * 4 if speaker else None)


@pytest.mark.parametrize(
    "name",
    "whisper_number whisper_pieces whisper_en whisper_de punctuated initials japanese openai_both assembly_ms "
    "sherpa_paraformer sherpa_mixed_cjk sherpa_unk sherpa_durations".split(),
)
def test_our_words_are_the_recognisers_text(name):
    path = CASES / f"{name}.json"
    assert prosody.read(path)[0].joined() == json.loads(path.read_text())["text"].strip()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("openai_both.json", [("we", 0.5, 0.8), ("left", 0.8, 1.1)]),
        ("assembly_ms.json", [("we", 0.5, 0.8), ("left", 0.8, 1.1)]),
        ("whispercpp.json", [("we", 0.5, None), ("left", None, None), ("early", None, 4.6)]),
        ("vosk_transcriber.json", [("we", 0.5, 0.8), ("left", 0.8, 1.1), ("early", 1.1, 1.4)]),
        ("sherpa_partials.jsonl", [("WE", 0.4, None), ("LEFT", 0.7, None), ("EARLY", 1.0, None)]),
        ("sherpa_durations.json", [("WE", 0.4, 0.48), ("LEFT", 0.7, 0.78), ("EARLY", 1.0, 1.38)]),
        ("mfa.csv", [("we", 0.5, 0.8), ("left", 0.8, 1.1)]),
        ("rev.nlp", [("we", 0.5, 0.8), ("left.", 0.8, 1.1)]),
        ("recogs-test.txt", [("WE", None, None), ("LIFT", None, None)]),
        ("alt.ctm", [("we", 0.5, 0.8), ("um", 0.8, 1.1), ("left", 1.2, 1.5)]),
    ],
)
def test_cases_have_their_times(name, expected):
    assert rows(prosody.read(CASES / name)[0])[: len(expected)] == expected


def test_a_nemo_manifest_has_a_recording_for_each_file(saved):
    read = prosody.read(CASES / "nemo_manifest.jsonl")
    assert [(t.recording, t.joined()) for t in read] == [("a", "the recognised words"), ("b", "another pile")]
    lines = [("x/1.wav", 5, "late"), ("y/1.wav", 0, "other"), ("x/1.wav", 0, "early")]
    path = saved([{"audio_filepath": file, "offset": offset, "text": text} for file, offset, text in lines])
    assert [(t.recording, t.words) for t in prosody.read(path)] == [("1", ["early", "late"]), ("y/1.wav", ["other"])]


def whisper(*segments):
    return {"segments": [{"words": [{"word": word} for word in words]} for words in segments]}


def api(text, *words):
    return {"text": text, "words": [{"word": word, "start": at, "end": at + 0.5} for at, word in enumerate(words)]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (whisper([" about", " 3"], [",400", " people"]), ["about", "3,400", "people"]),
        (whisper([" the", " end."], ["Next", " one"]), ["the", "end.", "Next", "one"]),
        (whisper(["just"], ["'cause", "I", "can"]), ["just", "'cause", "I", "can"]),
        (whisper([" use", " .NET", " for", " R", "&D"]), ["use", ".NET", "for", "R&D"]),
        (whisper([" 안녕", "하세요", " l", "'eau"]), ["안녕하세요", "l'eau"]),
        (
            api("A well-known rise: 12.5%!", "A", "well", "known", "rise", "12", "5", ""),
            ["A", "well-known", "rise:", "12.5%!"],
        ),
        (api("「雨」です。傘", "雨", "です", "傘"), ["「雨」", "です。", "傘"]),
        (api("We left", "We", "left", "early"), ["We", "left", "early"]),
        (api("¿Qué? नमस्ते।", "Qué", "नमस्ते"), ["¿Qué?", "नमस्ते।"]),
        ({"text": "HELLO", "tokens": ["HE", "LLO"], "timestamps": "[0.10, 0.20]"}, ["HELLO"]),
        ('start,end,text\n0,900," He said \\"go\\""\n', ["He", "said", '"go"']),
        ("1\n00:00:01,000 --> 00:00:02,000\na well\n-known one.\n-yes\n", ["a", "well-known", "one.", "-yes"]),
        ("word,start\n we,0\nleft,1\n", ["we", "left"]),
        ("It rose from 1.5 to 2.5, or 1,200,300 in all; 3 more at 9:30.\n", None),
        ("3,400,000 people meet from 9:30 - 10:30; 2; or 3, and pay $1,200.50, in all 1,200,300\n", None),
        ("Word, sound and power\n1. We met\n2. We left\n", None),
        ("r A * * <ALT_BEGIN>\nr A 0 1 @\nr A * * <ALT>\nr A 0 1 uh\nr A * * <ALT_END>\nr A 1 1 go\n", ["go"]),
        ("1\n00:00:01,000 --> 00:00:02,000\nNo.\n\n2\n00:00:02,000 --> 00:00:03,000\nNo.\n", ["No.", "No."]),
        (
            "1\n0:00:01,0 --> 0:00:02,0\n\n{\\an8}- <unk> R&D\n \n2\n0:00:03,0 --> 0:00:04,0\n42\n",
            ["<unk>", "R&D", "42"],
        ),
    ],
)
def test_words_are_neither_split_nor_run_together(saved, content, words):
    assert prosody.read(saved(content))[0].words == (words or content.split())


def test_youtubes_rolling_cues_give_each_word_once(saved):
    content = (
        "WEBVTT\nKind: captions\n\n00:00:01.000 --> 00:00:02.990 align:start\n \nwe<00:00:01.500><c> left</c>\n\n"
        "00:00:02.990 --> 00:00:03.000\nwe left\n \n\n00:00:03.000 --> 00:00:04.000\nwe left\nearly\n\n"
    )
    assert rows(prosody.read(saved(content))[0]) == [("we", 1.0, None), ("left", 1.5, 2.99), ("early", 3.0, 4.0)]


def cues(*timed_texts):
    return "WEBVTT\n\n" + "".join(
        f"00:{start:06.3f} --> 00:{end:06.3f}\n{text}\n\n" for start, end, text in timed_texts
    )


def aws_item(content, start, end):
    return {"content": content, "start_time": start, "end_time": end, "item_type": "pronunciation"}


def aws_result(is_partial, *items):
    return {"is_partial": is_partial, "alternatives": [{"transcript": "we left", "items": items}]}


WE_LEFT = [("we", 1.0, 1.5), ("left", 2.0, 3.0)]
STRETCH = [("we", 1.0, None), ("left", None, 3.0)]
UNTIMED = [("we", None, None), ("left", None, None)]
AWS_WORDS = [aws_item(*word) for word in WE_LEFT]
GOOGLE_WORDS = [{"word": word, "startOffset": f"{start}s", "endOffset": f"{end}s"} for word, start, end in WE_LEFT]
GOOGLE = {"results": [{"alternatives": [{"words": GOOGLE_WORDS}]}]}
REALTIME = "conversation.item.input_audio_transcription"
GREEN = '<font color="#00ff00">{}</font>'.format


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([aws_result(True, AWS_WORDS[0]), aws_result(False, *AWS_WORDS)], WE_LEFT),
        (
            {"transcript": {"results": [aws_result(False, AWS_WORDS[0], {"Type": "speaker-change"}, AWS_WORDS[1])]}},
            WE_LEFT,
        ),
        ({"transcript": GOOGLE, "inlineResult": {"transcript": GOOGLE}}, WE_LEFT),
        ({"metadata": {"totalBilledDuration": "4s"}}, []),
        ({"type": "final", "ts": 1, "end_ts": 3, "elements": [{"type": "text", "value": "we left"}]}, STRETCH),
        ({"text": "we left", "languages": [{"code": "en"}], "usage": {"type": "duration", "seconds": 3}}, UNTIMED),
        (
            [
                {"type": "session.created", "event_id": "1"},
                {"type": f"{REALTIME}.delta", "event_id": "2", "delta": "we"},
                {"type": f"{REALTIME}.completed", "event_id": "3", "transcript": "we left"},
            ],
            UNTIMED,
        ),
        ({"text": "", "segments": [], "nonspeech_sections": [{"start": 0, "end": 4}]}, []),
        (cues((1, 1.5, f"{GREEN('we')} left"), (1.5, 2, "we left"), (2, 3, f"we {GREEN('left')}")), WE_LEFT),
        (cues((1, 3, "we<00:01.500> <00:02.000>left")), WE_LEFT),
        (cues((1, 2, "<u>no</u>"), (2, 3, "<u>no</u>"), (3, 4, "no")), [("no", at, at + 1) for at in (1, 2, 3)]),
        (cues((1, 2, " \nno"), (2, 2.01, "no\n "), (5, 6, " \nno")), [("no", 1, 2), ("no", 5, 6)]),
        (cues((1, 3, "oh<00:02.000><c> [&nbsp;__&nbsp;]</c>")), [("oh", 1, None), ("[__]", 2, 3)]),
        (cues((1, 2, "238"), (2, 3, ",300\nor 12\n.5")), [("238,300", 1, 2), ("or", None, None), ("12.5", None, 3)]),
        ("word,start,end\n,s,s\nwe,1,1.5\nleft,2,3\nTotal,3,4.5\n", WE_LEFT),
        ("word,start,end,score\nwe,1,1.5,1\nleft,2,3,1\nTotal,,,2\n", WE_LEFT),
        (
            "word,start,end\nwe,1,1.5\nleft,2,3\nTotal,4,5\nTotal,,\n",
            [*WE_LEFT, ("Total", 4, 5), ("Total", None, None)],
        ),
    ],
)
def test_what_tools_write_beside_their_words_adds_and_loses_none(saved, content, expected):
    assert [row for transcript in prosody.read(saved(content)) for row in rows(transcript)] == expected
    assert [(word.word, word.start, word.end) for word in read_live(saved(content))] == expected


def test_a_google_batch_keeps_files_of_one_name_apart(saved):
    files = {f"gs://b/{day}/call.wav": {"transcript": GOOGLE} for day in (1, 2)}
    read = prosody.read(saved({"results": files}))
    assert [(t.recording, rows(t)) for t in read] == [("call", WE_LEFT), ("gs://b/2/call.wav", WE_LEFT)]


@pytest.mark.parametrize("one_segment", [True, False])
@pytest.mark.parametrize(
    ("text", "cuts", "expected"),
    [
        (" Grüße dich", [0, 4, 8, 13], [("Grüße", 0, 2), ("dich", 2, 3)]),
        ("雨です", [0, 2, 3, 9], [("雨", 0, 2), ("です", 2, 3)]),
    ],
)
def test_whisper_cpps_tokens_may_cut_a_character(tmp_path, one_segment, text, cuts, expected):
    parts = [text.encode()[first:stop].decode(errors="surrogateescape") for first, stop in pairwise(cuts)]
    tokens = [{"text": part, "offsets": {"from": 1000 * at, "to": 1000 * (at + 1)}} for at, part in enumerate(parts)]
    segments = [{"text": text, "offsets": {"from": 0, "to": 3000}, "tokens": tokens}] if one_segment else tokens
    written = json.dumps({"transcription": segments}, indent="\t", ensure_ascii=False)
    (tmp_path / "a.json").write_bytes(written.encode(errors="surrogateescape"))
    assert rows(prosody.read(tmp_path / "a.json")[0]) == expected


@pytest.mark.parametrize("indent", [None, "\t"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_other_json_must_be_utf8(tmp_path, encoding, indent):
    (tmp_path / "a.json").write_text(json.dumps({"text": "Grüße"}, indent=indent, ensure_ascii=False), encoding)
    with pytest.raises(prosody.ProsodyError, match=r"a\.json is not UTF-8"):
        prosody.read(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("tokens", "stamps", "starts"),
    [
        ([" WE", " ", " LEFT", " NOW"], [0.4, 0.7, 0.74, 1.2, 1.6], [0.4, 1.2, 1.6]),
        ([" WE", " EAR", "LY", " LE", "FT"], [0.4, 0.7, 1.5, 1.6, 2.4, 2.5], [0.4, 1.5, 2.4]),
        ([" WE", " LEFT", " EAR", "LY"], [0.4, 0.7, 1.0, 1.3, 1.9], [0.4, 0.7, 1.0]),
    ],
)
def test_the_time_of_sherpas_dropped_unk_goes_to_no_word(saved, caplog, tokens, stamps, starts):
    assert prosody.read(saved({"tokens": tokens, "timestamps": stamps}))[0].start.tolist() == starts
    assert "dropped an <unk>" in caplog.text


def test_milliseconds_with_a_point_between_thousands_are_refused(saved):
    with pytest.raises(prosody.ProsodyError, match="thousands separators"):
        prosody.read(saved("word;start (ms);end (ms)\nwe;1.100;1.500\n"))
    assert rows(prosody.read(saved("word,start_ms,end_ms\nwe,500.000,1500.000\n"))[0]) == [("we", 0.5, 1.5)]


def test_speakers_that_pandas_made_floats_keep_their_numbers(saved):
    words = [{"word": "we", "speaker": speaker} for speaker in (0, 0.0, float("nan"))]
    assert prosody.read(saved(words))[0].speakers == ["0", "0", ""]


@pytest.mark.parametrize(
    "content",
    [
        "start\tend\ttext\n2000\t3000\twe left\n",
        "start\tend\ttext\n2\t3\twe left\n",
        'Start;End;Text\n2,0;3,0;"we left"\n',
        "speaker, begin_time, end_time, transcript\njo, 00:00:02.0, 00:00:03.0, we left\n",
    ],
)
def test_a_tables_unit_is_found(saved, content):
    assert rows(prosody.read(saved(content))[0]) == [("we", 2.0, None), ("left", None, 3.0)]


@pytest.mark.parametrize("reader", [prosody.read, lambda path: list(read_live(path))])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,start,end\nwe,500,800\nleft,800,1100\n", "milliseconds"),
        ("r A 500 300 we\nr A 800 300 left\n", "milliseconds"),
        ([{"text": "we", "start": 500, "end": 800}], "milliseconds"),
        ("start\tend\ttext\n500\t800\twe\n800\t1.100\tleft\n", "thousands separators"),
        ("we,0.5,0.8\nleft,0.8,1.1\n", "line 1: this looks like a table"),
        ("0.5 0.8 we\n0.8 1.1 left\n", "line 1: this looks like a table"),
        ("Wort\tAnfang\nwir\t0,5\ngingen\t0,8\n", "looks like a table"),
        ("0 1 4 [ 1 ] -0.1\n1 2 5 2 -0.5\n2\n", "looks like a table"),
        ("[00:01.50] we left\n", "timed text"),
        ("word,speaker,Anfang,Ende\nwe,jo,0.5,0.8\n", "'Anfang' seems to hold times"),
        ('word,start\n"we,0.5\n', "a quote is not closed"),
        ('<?xml version="1.0"?>\n<tt></tt>\n', "this is XML"),
        ({"words": [{"word": "we", "startMs": 500}]}, "the unit of `startMs`"),
        ({"text": "we", "items": [{"w": "we", "s": 1}]}, "the list `items`"),
        ({"audio_filepath": "a.wav", "text": "we", "word": [{"word": "we", "start_offset": 6}]}, "count frames"),
        ({"segments": [{"words": [{"word": 3}]}]}, "`word` is 3, where text belongs"),
        ({"audio_url": "a", "status": "error", "error": "no audio"}, "the report `no audio`"),
        ({"name": "1", "metadata": {"@type": "type.googleapis.com/google.cloud.speech.v2.X"}}, "not done"),
        ({"type": f"{REALTIME}.failed", "error": {"message": "no audio"}}, "the report `no audio`"),
        ("{'text': 'we'}", "json.dump"),
        ("r A * * <ALT_BEGIN>\nr A 0 1 we\n", "has no <ALT_END>"),
        ("WEBVTT\n\n00:01.000 --> soon\nwe\n", "line 3: expected a cue's times"),
        ("x" * 1001, "limit of 1,000 characters"),
        ("r A 1e11 1 we\n", "limit of 10,000,000,000"),
    ],
)
def test_what_is_not_understood_is_refused_with_its_cause(saved, reader, content, message):
    with pytest.raises(prosody.ProsodyError, match=f"input.*{re.escape(message)}"):
        reader(saved(content))


def test_audio_in_place_of_a_transcript_is_named_as_such(talk, tmp_path):
    with pytest.raises(prosody.ProsodyError, match="is audio; give a recogniser's transcript"):
        prosody.read(tmp_path / "talk.wav")


def test_streams_name_what_they_cannot_take(saved, monkeypatch):
    for path in (saved("r A s 0.0 1.0 we left\n", "a.stm"), CASES / "lhotse_lists.jsonl"):
        with pytest.raises(prosody.ProsodyError, match="cannot be streamed"):
            list(read_live(path))
    monkeypatch.setattr(json_documents, "MAX_LIVE_CHARACTERS", 50)
    with pytest.raises(prosody.ProsodyError, match="limited to 50 characters"):
        list(read_live(SAMPLES / "aws.json"))


def test_a_long_line_without_spaces_is_no_long_word(saved):
    text = "今日は雨" * 2000
    assert prosody.read(saved(text))[0].joined() == text


@pytest.mark.parametrize("format", ["json", "tsv"])
def test_our_own_files_keep_spacing_and_the_audio_channel(tmp_path, format):
    (transcript,) = prosody.read(CASES / "sherpa_mixed_cjk.json")
    prosody.write([transcript], tmp_path / "out", format)
    (again,) = prosody.read(tmp_path / "out")
    assert (again.joined(), again.key, again.audio_channel) == ("今天是 MONDAY 我们走", transcript.key, ALL_CHANNELS)


def test_our_streamed_lines_read_back(saved):
    (transcript,) = prosody.read(CASES / "japanese.json")
    line = json_words.channel_entry(transcript) | json_words.sentence_entries(transcript)[0]
    (again,) = prosody.read(saved(line))
    assert (rows(again), again.joined(), again.language) == (rows(transcript), transcript.joined(), "ja")


@pytest.mark.parametrize("format", ["text", "ctm", "json", "textgrid", "srt", "vtt"])
def test_writers_add_no_spaces(tmp_path, format):
    (transcript,) = prosody.read(CASES / "japanese.json")
    su = np.array([word.endswith("？") for word in transcript.words], np.int8)
    prosody.write([replace(transcript, su=su)], tmp_path / "out", format)
    assert "今日は雨です。傘を" in (tmp_path / "out").read_text()


TEXT = st.text("ab3é雨はก ,.-$。「」", min_size=1, max_size=30).filter(str.strip)


def running(words):
    return join_words([word.word for word in words], [word.attached for word in words])


@given(TEXT, st.sets(st.integers(0, 30)))
def test_however_a_text_is_cut_its_pieces_join_to_it(text, cuts):
    edges = [0, *sorted(cuts), len(text)]
    words = list(join_pieces(Word(text[first:stop]) for first, stop in zip(edges, edges[1:])))
    assert running(words) == join_words(*zip(*split_words(text))) == " ".join(text.split())


@given(TEXT, st.lists(TEXT, min_size=1, max_size=5))
def test_whatever_words_are_listed_the_text_stays_and_its_times_rise(text, listed):
    words = as_in_text([Word(word, at, at + 0.5) for at, word in enumerate(listed)], text)
    starts = [word.start for word in words if word.start is not None]
    assert running(words) == " ".join(text.split()) and starts == sorted(starts)
