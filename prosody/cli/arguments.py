"""The command line: every subcommand, its options and an example."""

import argparse
from typing import Any

from prosody import __version__

Parser = argparse.ArgumentParser
_TRANSCRIPT = "a recogniser's JSON, CTM, table, subtitles, text, Kaldi or Lhotse data, and more; - is standard input"
_OUTPUTS = "text, md, tsv, json, ctm, rttm, textgrid, srt, vtt, lhotse, kaldi or mde"


def _command(group: Any, name: str, job: str, summary: str, example: str) -> Parser:
    parser = group.add_parser(
        name,
        help=summary,
        description=summary[0].upper() + summary[1:] + ".",
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(job=job)
    return parser


def _audio(parser: Parser, required: bool = False) -> None:
    parser.add_argument(
        "--audio", required=required, help="a file, a folder of files named as the recordings, or a wav.scp"
    )
    parser.add_argument("--allow-pipes", action="store_true", help="run the commands in a wav.scp or Lhotse recording")


def _transcript_in(parser: Parser) -> None:
    parser.add_argument("input", help=_TRANSCRIPT)
    parser.add_argument("--input-format", metavar="F", help="if the name and content do not tell it")
    parser.add_argument("--segments", metavar="FILE", help="Kaldi's segments, for a CTM with times within utterances")


def _words_in(parser: Parser) -> None:
    _transcript_in(parser)
    parser.add_argument("--speakers", metavar="RTTM", help="a diariser's output")
    _audio(parser)
    parser.add_argument("--no-audio", action="store_true", help="ignore the audio that a data dir or manifest names")


def _more_inputs(parser: Parser) -> None:
    parser.add_argument(
        "others", nargs="*", default=[], metavar="OTHER", help="further inputs, each treated as the first"
    )


def _out(parser: Parser, formats: str | None = None) -> None:
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help="default: standard output")
    if formats:
        parser.add_argument(
            "--format", metavar="F", type=str.lower, help=f"{formats} (default: from the output's name)"
        )


def _model(parser: Parser, default: str | None) -> None:
    parser.add_argument("--model", default=default, help=f"a packaged model's name, or a folder (default: {default})")


def _language(parser: Parser) -> None:
    parser.add_argument("--language", metavar="CODE", help="such as en or de (default: from the file, else the words)")


def _lengths(parser: Parser) -> None:
    group = parser.add_argument_group("lengths of sentences, subtitles and clips")
    group.add_argument("--max-seconds", type=float, metavar="S", help="split longer ones (default for subtitles: 7)")
    group.add_argument("--max-chars", type=int, metavar="N", help="split longer ones")
    group.add_argument(
        "--min-seconds",
        type=float,
        metavar="S",
        help="merge shorter Kaldi or Lhotse clips; for subtitles, default: 5/6",
    )
    group.add_argument("--line-width", type=int, metavar="N", help="characters on a subtitle's line (default: 42)")
    group.add_argument("--lines", type=int, metavar="N", help="lines in a subtitle (default: 2)")
    group.add_argument("--reading-speed", type=float, metavar="N", help="characters a second (default: 20)")


def _transcript_commands(commands: Any) -> None:
    parser = _command(
        commands,
        "segment",
        "segment.run",
        "add sentence units, punctuation and casing",
        "prosody segment talk.ctm --audio talk.wav -o talk.srt",
    )
    _words_in(parser)
    _more_inputs(parser)
    parser.add_argument("-j", "--jobs", type=int, default=1, metavar="N", help="recordings at a time, each on a core")
    _model(parser, "en")
    _out(parser, _OUTPUTS)
    _language(parser)
    parser.add_argument(
        "--input-marks",
        choices=("use", "keep", "ignore"),
        default="use",
        help="weigh the input's punctuation as evidence (default), cut only at it, or ignore it",
    )
    parser.add_argument("--listen", action="store_true", help="let a small Whisper model listen for the marks")
    parser.add_argument("--listen-model", metavar="NAME", help="listen with this Whisper model: a hub name or a folder")
    parser.add_argument("--glossary", metavar="FILE", help="the spellings of names and terms, one on each line")
    parser.add_argument(
        "--threshold", type=float, metavar="P", help="lower finds more boundaries, higher makes fewer false ones"
    )
    parser.add_argument("--numbers", action="store_true", help="write numbers as a transcriber does: $3.9 million, Q3")
    parser.add_argument("--clean", action="store_true", help="leave out fillers, repeats, false starts and non-words")
    _lengths(parser)
    parser.add_argument("--compounds", metavar="MODEL", help="first recompose compounds with this model, such as de")
    parser.add_argument(
        "--stream", action="store_true", help="read CTM lines or JSON results live, and print each sentence once final"
    )
    parser.add_argument(
        "--lookahead", type=int, default=4, metavar="N", help="words to wait for with --stream (default: 4)"
    )

    parser = _command(
        commands,
        "score",
        "score.run",
        "BER, NIST error and F against a reference",
        "prosody score reference.txt hypothesis.tsv --format json",
    )
    parser.add_argument("reference", help="any transcript with sentence units or punctuation")
    parser.add_argument("hypothesis", help="likewise; its words may differ")
    parser.add_argument(
        "--compare", metavar="HYP", help="a second system's output for the same words, for the sign test"
    )
    parser.add_argument("--by-speaker", action="store_true", help="add each speaker's figures")
    parser.add_argument("--boundaries", nargs="+", metavar="SYMBOL", help="the MDE symbols that end a unit")
    parser.add_argument("--format", choices=("text", "json"), help="default: from the output's name, else text")
    _out(parser)

    parser = _command(
        commands,
        "report",
        "report.run",
        "write one self-contained HTML page, to read, hear and correct a transcript in",
        "prosody report talk.ctm --reference talk.txt --audio talk.wav -o report.html",
    )
    _words_in(parser)
    _more_inputs(parser)
    parser.add_argument("--reference", metavar="FILE", help="adds hits, misses, false alarms and scores")
    parser.add_argument("--annotate", action="store_true", help="mark accents, phrases and focus too; needs audio")
    _model(parser, "en")
    _language(parser)
    _out(parser)

    parser = _command(
        commands,
        "adapt",
        "adapt.run",
        "adapt a model to a speaker or domain",
        "prosody adapt corrected.txt --recognised talk.ctm -o my-model",
    )
    parser.add_argument("corrected", help="a transcript with the right punctuation or units")
    parser.add_argument(
        "--recognised", metavar="FILE", help="the recogniser's timed words, if the corrected ones have no times"
    )
    parser.add_argument("--audio", help="a file, a folder or a wav.scp")
    _model(parser, "en")
    _language(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="a new folder for the model")


def _audio_commands(commands: Any) -> None:
    parser = _command(
        commands,
        "pitch",
        "acoustics.pitch",
        "F0, voicing and RMS energy every 10 ms",
        "prosody pitch talk.wav -o talk.tsv",
    )
    parser.add_argument("audio")
    parser.add_argument("--min-f0", type=float, default=60, metavar="HZ", help="default: 60")
    parser.add_argument("--max-f0", type=float, default=500, metavar="HZ", help="default: 500")
    parser.add_argument("--channel", help="A, B or 1, 2 (default: the mean of all)")
    _out(parser)

    parser = _command(
        commands,
        "features",
        "acoustics.features",
        "a table of prosodic features, a row per word",
        "prosody features talk.ctm --audio talk.wav -o features.tsv",
    )
    _words_in(parser)
    _model(parser, "en-fast")
    parser.add_argument("--no-context", action="store_true", help="leave out the previous and following word's columns")
    _out(parser)

    parser = _command(
        commands,
        "annotate",
        "events.annotate",
        "mark accents, phrase boundaries and focus",
        "prosody annotate talk.ctm --audio talk.wav -o talk.TextGrid",
    )
    _words_in(parser)
    _model(parser, "en")
    _language(parser)
    parser.add_argument(
        "--events", default="events", metavar="MODEL", help="a folder of detectors (default: the packaged ones)"
    )
    parser.add_argument(
        "--spans",
        metavar="TSV",
        help="print flags for spans instead: lines of `recording channel first last`, words from 1",
    )
    _out(parser, "tsv, json or textgrid")

    parser = _command(
        commands,
        "intonation",
        "events.intonation",
        "question or statement, from audio alone",
        "prosody intonation one.wav two.wav",
    )
    parser.add_argument("audio", nargs="+")
    parser.add_argument("--method", choices=("tail", "slope", "average"), default="tail", help="default: tail")
    parser.add_argument("--track", action="store_true", help="print where pitch goes up, down or flat instead")
    _out(parser)


def _lattice_commands(commands: Any) -> None:
    example = "prosody lattice segment lat.1.gz out.gz --words words.txt --words-out words-su.txt"
    group = _command(commands, "lattice", "", "sentence units and compounds in Kaldi, k2 and HTK lattices", example)
    jobs = group.add_subparsers(required=True, metavar="COMMAND")
    for name, summary, sample in (
        ("segment", "add <SU> arcs", example),
        (
            "recompose",
            "add arcs for German compounds",
            "prosody lattice recompose lat.gz out.gz --words words.txt --words-out new.txt",
        ),
        (
            "convert",
            "write lattices in another format",
            "prosody lattice convert slf/ ark:lat.ark --words-out words.txt",
        ),
        (
            "best-path",
            "timed words with sentence units",
            "prosody lattice best-path out.gz --words words-su.txt --segments segments -o talk.srt",
        ),
    ):
        parser = _command(jobs, name, f"lattice.{name.replace('-', '_')}", summary, sample)
        parser.add_argument("input", help="a file, a folder, -, ark:FILE or scp:FILE")
        parser.add_argument("--words", metavar="FILE", help="the symbol table, for lattices with word ids")
        parser.add_argument(
            "--frame-shift", type=float, metavar="S", help="the seconds that a frame lasts (default: worked out)"
        )
        parser.add_argument(
            "--acoustic-scale", type=float, metavar="X", help="default: 0.1 for Kaldi, 1 for k2, and SLF's own"
        )
        parser.add_argument(
            "--segments", metavar="FILE", help="Kaldi's segments, which place the lattices (default: one near by)"
        )
        if name == "best-path":
            _language(parser)
            _out(parser, _OUTPUTS)
            continue
        parser.add_argument("output", help="a file, a folder/, -, ark:FILE or ark,t:FILE")
        parser.add_argument("--words-out", metavar="FILE", help="the symbol table, with any new words")
        parser.add_argument(
            "--format", choices=("kaldi", "kaldi-text", "slf", "k2", "k2-text"), help="default: the input's"
        )
        if name != "convert":
            _model(parser, "en-fast" if name == "segment" else "de")
            parser.add_argument("--old-lm", metavar="ARPA", help="the first-pass LM, to take out when rescoring")
        if name == "segment":
            _language(parser)
        if name == "recompose":
            parser.add_argument("--lm", metavar="ARPA", help="rescore with this LM of whole words")
        if name == "segment":
            _audio(parser)
            parser.add_argument(
                "--compounds", metavar="MODEL", help="first recompose compounds with this model, such as de"
            )
            parser.add_argument(
                "--keep-sums", action="store_true", help="write -log p and -log(1-p), which keeps confidences"
            )
            parser.add_argument("--rescore", action="store_true", help="swap the first-pass LM for the hidden-event LM")


def _compound_commands(commands: Any) -> None:
    example = "echo Haustür | prosody compound split"
    jobs = _command(commands, "compound", "", "split and recompose German compounds", example).add_subparsers(
        required=True, metavar="COMMAND"
    )
    parser = _command(jobs, "split", "compound.split", "print each word with its parts", example)
    parser.add_argument("input", nargs="?", default="-", help="words (default: standard input)")
    _model(parser, "de")
    _out(parser)

    parser = _command(
        jobs,
        "join",
        "compound.join",
        "recompose compounds in a transcript",
        "prosody compound join parts.ctm -o words.ctm",
    )
    _transcript_in(parser)
    _model(parser, "de")
    _out(parser, _OUTPUTS)

    parser = _command(
        jobs,
        "rewrite",
        "compound.rewrite",
        "rewrite LM text and a lexicon into components",
        "prosody compound rewrite text.txt out/ --lexicon lexicon.txt --rule frequency --limit 15",
    )
    parser.add_argument("text", help="a sentence on each line")
    parser.add_argument("output", help="a new folder for text.txt, lexicon.txt and splits.tsv")
    parser.add_argument("--lexicon", metavar="FILE", help="lines of `word phone phone ...`")
    parser.add_argument(
        "--rule",
        choices=("all", "phones", "frequency", "interdependence", "limited"),
        default="frequency",
        help="what stays whole (default: frequency)",
    )
    parser.add_argument("--limit", type=float, help="the rule's threshold")
    _model(parser, "de")


def build_parser() -> Parser:
    parser = Parser(
        prog="prosody",
        description="Sentences, questions and punctuation for speech recogniser output.",
        epilog="example:\n  prosody segment talk.ctm",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"prosody {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for add in (_transcript_commands, _audio_commands, _lattice_commands, _compound_commands):
        add(commands)
    return parser
