"""The labels that the recipes read from their corpora."""

from local.prepare_earnings import read_nlp
from local.prepare_masc import prepare as prepare_masc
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


def test_mascs_tokens_become_written_sentences_without_headings(tmp_path):
    tagged = [
        "A_DT HEADING_NN",
        "\"_'' I_PRP do_VBP n't_RB owe_VB (_( yet_RB )_) $_$ 5_CD ,_, \"_'' said_VBD Mr._NN Lee_NNP ._.",
        "You_PRP ll_MD see_VB ,_, wo_MD n't_RB you_PRP ?_.",
    ]
    (tmp_path / "a.txt").write_text("\n".join(tagged))
    (tmp_path / "categories.txt").write_text("a.txt fiction\nb.txt spam\n")
    (story,) = prepare_masc(tmp_path).reference
    assert [one.text for one in story.sentences()] == ["I don't owe $5, said Mr. Lee.", "You'll see, won't you?"]


def test_only_a_recognisers_own_marks_stay_among_the_inputs():
    marked, bare = Transcript.from_words("Hello, Ann."), Transcript.from_words("THE STUDENTS' ROOM")
    assert inputs_of(marked, is_recognised=True).words == ["Hello,", "Ann."]
    assert inputs_of(marked).words == ["hello", "ann"]
    assert inputs_of(bare, is_recognised=True).words == ["the", "students", "room"]
