"""The labels that the earnings recipe reads."""

from local.prepare_earnings import read_nlp


def test_a_titles_dot_ends_no_sentence(tmp_path):
    words = [("Thanks", ","), ("Mr", "."), ("Lee", "."), ("Is", ""), ("the", ""), ("U.S", "."), ("up", "?")]
    rows = [f"{token}|0|||{mark}|LC|[]\n" for token, mark in words]
    (path := tmp_path / "1.nlp").write_text("token|speaker|ts|endTs|punctuation|case|tags\n" + "".join(rows))
    assert read_nlp(path).boundaries.tolist() == [False, False, True, False, False, False, True]
