import subprocess

import numpy as np
import soundfile
from conftest import needs

import prosody


@needs("gmm-init-mono")
@needs("espeak-ng")
def test_the_letter_aligner_finds_known_word_times(tmp_path):
    from prosody.recognisers import kaldi
    from prosody.transcripts.transcript import AudioSource

    random, sounds = np.random.default_rng(0), {}
    for word in ["máma", "mele", "maso", "táta", "sedí", "doma", "voda", "teče", "lesem", "kolo"]:
        subprocess.run(["espeak-ng", "-v", "cs", "-z", "-w", tmp_path / "word.wav", word], check=True)
        samples, rate = soundfile.read(tmp_path / "word.wav")
        sounds[word] = samples[np.flatnonzero(np.abs(samples) > 0.01)[0] : np.flatnonzero(np.abs(samples) > 0.01)[-1]]
    clips, starts = [], []
    for number in range(40):
        words = random.choice(list(sounds), 5).tolist()
        parts = [part for word in words for part in (np.zeros(int(rate * random.choice([0, 0.3]))), sounds[word])]
        samples = np.concatenate([*parts, np.zeros(rate // 4)])
        soundfile.write(tmp_path / f"{number}.wav", samples + random.normal(0, 1e-3, len(samples)), rate)
        clips.append(
            prosody.Transcript.from_words(
                words, recording=str(number), audio=AudioSource(str(tmp_path / f"{number}.wav"))
            )
        )
        starts += (np.cumsum(list(map(len, parts)))[::2] / rate).tolist()
    (tmp_path / "gmm").mkdir()
    kaldi.train(clips, [], 0, 0.08, tmp_path / "gmm")
    found = np.concatenate([clip.start for clip in kaldi.align(clips, tmp_path / "gmm")])
    assert np.median(np.abs(found - starts)) < 0.04
