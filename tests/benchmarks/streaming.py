"""F against delay for the streaming segmenter, on the earnings calls' test set."""

import numpy as np
from inputs import data

import prosody
from prosody.formats.rows import concatenate
from prosody.scoring.tables import table

WORDS = 1500  # from the middle of each call


def main():
    model = prosody.load_model()
    calls = [call.take(slice(len(call) // 3, len(call) // 3 + WORDS)) for call in data("earnings", "asr", "test")]
    rows = []
    for lookahead in (1, 2, 4, 8):
        results, delays = [], []
        for call in calls:
            stream, sentences = model.stream(lookahead, recording=call.recording, channel=call.channel), []
            for word, start, end in zip(call.words, call.start, call.end):
                sentences += (final := stream.push(word, start, end))
                delays += [end - sentence.end[-1] for sentence in final]
            results.append(concatenate(sentences + stream.flush()))
        rows.append((lookahead, float(np.median(delays)), prosody.score(calls, results).f))
    print(
        table(
            ("look-ahead, words", "median delay, s", "F"),
            [*rows, ("offline", "", prosody.score(calls, model.segment(calls)).f)],
        )
    )


if __name__ == "__main__":
    main()
