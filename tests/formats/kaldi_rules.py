"""What Kaldi's utils/validate_data_dir.sh demands of a data dir without features."""

import re
import unicodedata
from pathlib import Path


def table(folder, name):
    return [line.split(" ") for line in Path(folder, name).read_bytes().decode().split("\n")[:-1]]


def keys(folder, name):
    return [row[0] for row in table(folder, name)]


def check_data_dir(folder):
    present = {path.name for path in Path(folder).iterdir()}
    utterances, recordings = keys(folder, "utt2spk"), keys(folder, "wav.scp")
    for name in present - {".prosody", "ctm"}:
        ids = [key.encode() for key in keys(folder, name)]
        assert ids and ids == sorted(set(ids)), f"{name} is empty or unsorted, or has an id twice"
    for name in present & {"utt2lang"} | {"text", "segments"}:
        assert keys(folder, name) == utterances
    for name in present & {"reco2dur", "reco2file_and_channel"}:
        assert keys(folder, name) == recordings

    pairs = [(utterance, speaker) for utterance, speaker in table(folder, "utt2spk")]
    assert pairs == sorted(pairs, key=lambda pair: pair[::-1]), "utt2spk is not in the order of its speakers"
    assert pairs == [(utterance, speaker) for speaker, *own in table(folder, "spk2utt") for utterance in own]

    segments = table(folder, "segments")
    assert all(0 <= float(start) < float(end) for _, _, start, end in segments)
    assert sorted({recording for _, recording, _, _ in segments}) == recordings
    if "reco2file_and_channel" in present:
        assert {side for _, _, side in table(folder, "reco2file_and_channel")} <= {"A", "B"}

    text = Path(folder, "text").read_bytes().decode().replace("\n", " ")
    assert not re.search(r"(?<!\w)(<s>|</s>|#0)(?!\w)|[^\S ]", text, re.ASCII)
    assert not [c for c in text if c != " " and (c.isspace() or unicodedata.category(c) in ("Cc", "Cn"))]
