"""The labels that the recipes read from their corpora."""

from local.prepare_earnings import read_nlp
from local.prepare_podcasts import prepare as prepare_podcasts
from prosody.recipe.separation import inputs_of
from prosody.transcripts.transcript import Transcript


def test_a_titles_dot_ends_no_sentence(tmp_path):
    words = [("Thanks", ","), ("Mr", "."), ("Lee", "."), ("Is", ""), ("the", ""), ("U.S", "."), ("up", "?")]
    rows = [f"{token}|0|||{mark}|LC|[]\n" for token, mark in words]
    (path := tmp_path / "1.nlp").write_text("token|speaker|ts|endTs|punctuation|case|tags\n" + "".join(rows))
    assert read_nlp(path).boundaries.tolist() == [False, False, True, False, False, False, True]


def test_places_where_a_podcast_trails_off_have_no_label(tmp_path):
    (tmp_path / "show").mkdir()
    (tmp_path / "show/1.txt").write_text("Well... We met - twice. And you...?\n> I was\nRight.\n")
    (episode,) = prepare_podcasts(tmp_path).reference
    assert [word for word, is_scored in zip(episode.words, episode.is_scored) if not is_scored] == [
        "Well...",
        "met--",
        "was",
    ]
    assert [word for word, ends in zip(episode.words, episode.boundaries) if ends] == ["twice.", "you...?", "Right."]


def test_only_a_recognisers_own_marks_stay_among_the_inputs():
    marked, bare = Transcript.from_words("Hello, Ann."), Transcript.from_words("THE STUDENTS' ROOM")
    assert inputs_of(marked, is_recognised=True).words == ["Hello,", "Ann."]
    assert inputs_of(marked).words == ["hello", "ann"]
    assert inputs_of(bare, is_recognised=True).words == ["the", "students", "room"]
