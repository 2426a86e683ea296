"""Finding a recording's sentences: by a segmenter where it covers the language, and else by the input's own marks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prosody import languages
from prosody.applying.decisions import Verdicts, judge, punctuated, with_labels, with_non_words, within_limits
from prosody.applying.input_marks import TrackRecord, cut_at_marks, has_sentence_marks, with_loose_marks
from prosody.applying.options import Options
from prosody.applying.publishing import for_readers, with_whole_numbers
from prosody.applying.turns import with_changes_at_ends
from prosody.features.norms import Norms
from prosody.features.observation import Observation, observe
from prosody.languages.identify import detect_language, language_code, language_name
from prosody.listener.evidence import Heard
from prosody.plumbing.arrays import Array
from prosody.plumbing.errors import ProsodyError
from prosody.segmenters.base import Segmenter
from prosody.segmenters.listening import has_audio
from prosody.transcripts.transcript import Transcript
from prosody.transcripts.words import spoken_rows, token_of


@dataclass(frozen=True)
class SentenceFinder:
    """A model's segmenter with a user's options. Without `checks_language`, any input is taken to be in `language`.
    `in_language` gives the finder for another one, if a model covers it."""

    segmenter: Segmenter
    norms: Norms
    language: str
    checks_language: bool
    options: Options
    in_language: Callable[[str], "SentenceFinder | None"]

    def named_language(self, in_file: str | None) -> str | None:
        """The language, if it is known without a look at the words."""
        if not self.checks_language:
            return self.language
        return language_code(self.options.language) or language_code(in_file)

    def language_of(self, channel: Transcript) -> str:
        named = self.named_language(channel.language)
        return named or detect_language(list(filter(None, map(token_of, channel.words)))) or self.language

    def by_model_for(self, language: str) -> "SentenceFinder | None":
        """None if the input's own marks decide."""
        if self.options.input_marks == "keep":
            return None
        return self if language == self.language else self.in_language(language)

    def needs_marks(self, language: str) -> bool:
        return language != self.language and not self.in_language(language)

    def no_model_for(self, recording: str, language: str) -> ProsodyError:
        return ProsodyError(
            f"{recording} is in {language_name(language)}, which no ready model covers, and has no sentence marks to "
            f"cut at; train a model and pass --model, or pass --language {self.language} if that is its language"
        )

    def by_own_marks(self, channel: Transcript, language: str) -> Transcript:
        result = self.options.glossary.spelled(cut_at_marks(channel, languages.language(language)))
        if self.options.max_seconds or self.options.max_chars:
            result = replace(result, su=within_limits(result, self.options.max_seconds, self.options.max_chars))
        return result

    def judge(
        self, observation: Observation, written: list[str], earlier: TrackRecord, heard: Heard | None = None
    ) -> Verdicts:
        rules = languages.language(self.language)
        titles = rules.titles if rules.adds_title_dots else ()  # elsewhere, some are also common words
        is_title = np.array([token in titles for token in observation.tokens], bool)
        goes_on = is_title | self.options.glossary.goes_on(written)
        marks_rules = rules if self.options.input_marks == "use" else None
        verdicts = judge(self.segmenter, observation, written, goes_on, marks_rules, earlier, heard)
        return with_whole_numbers(verdicts, rules) if self.options.numbers else verdicts

    def written(self, channel: Transcript, rows: Array) -> list[str]:
        if self.options.input_marks == "use":
            return with_loose_marks(channel.words, rows)
        return [channel.words[row] for row in rows.tolist()]

    def finish(self, whole: Transcript, rows: Array, verdicts: Verdicts) -> Transcript:
        """The transcript with units and display forms, given the verdicts on its real words, which are at `rows`."""
        options, spoken = self.options, whole if len(rows) == len(whole) else whole.take(rows)
        rules = languages.language(self.language)
        result = punctuated(spoken, verdicts, options.threshold, rules, options.max_seconds, options.max_chars)
        result = options.glossary.spelled(result)
        return with_labels(with_non_words(whole, rows, result, verdicts.weighs_marks), rows, verdicts)

    def by_model(self, channel: Transcript, rows: Array, observation: Observation) -> Transcript:
        options, written = self.options, self.written(channel, rows)
        verdicts = self.judge(observation, written, TrackRecord())
        if options.listener and has_audio(observation):
            draft = punctuated(channel.take(rows), verdicts, options.threshold, languages.language(self.language))
            heard = options.listener.hear(options.glossary.spelled(draft), self.language)
            verdicts = self.judge(observation, written, TrackRecord(), heard)
        verdicts.probability[-1:] = 1
        if channel.audio:
            channel = replace(channel, audio=channel.audio._replace(offset=observation.audio_offset))
        return self.finish(channel, rows, verdicts)

    def published(self, result: Transcript, language: str) -> Transcript:
        return for_readers(result, language, self.options, bool(self.by_model_for(language)))

    def _check_listening(self, channel: Transcript, language: str) -> None:
        if channel.audio is None or not channel.has_times:
            raise ProsodyError(f"listening to {channel.recording} needs word times and --audio")
        if self.needs_marks(language):
            name = language_name(language)
            raise ProsodyError(f"{channel.recording} is in {name}; to listen to it, pass a --model for that language")

    def segment(self, channels: Sequence[Transcript]) -> list[Transcript]:
        """The channels of one recording."""
        rows = [spoken_rows(channel.words) for channel in channels]
        found = [self.language_of(channel) if len(own) else self.language for channel, own in zip(channels, rows)]
        for channel, own, language in zip(channels, rows, found):
            if self.options.listener and len(own):
                self._check_listening(channel, language)
            if self.needs_marks(language) and not has_sentence_marks(channel.words, languages.language(language)):
                raise self.no_model_for(channel.recording, language)
        results = self._punctuated(channels, rows, found)
        return [self.published(with_changes_at_ends(own), language) for own, language in zip(results, found)]

    def _punctuated(self, channels: Sequence[Transcript], rows: list[Array], found: list[str]) -> list[Transcript]:
        spoken = [channel if len(own) == len(channel) else channel.take(own) for channel, own in zip(channels, rows)]
        results, observed = [], dict[int, list[Observation]]()
        for number, (channel, own, language) in enumerate(zip(channels, rows, found)):
            if finder := self.by_model_for(language):
                if (norms := id(finder.norms)) not in observed:  # a model's languages share them
                    observed[norms] = observe(spoken, finder.norms)
                results.append(finder.by_model(channel, own, observed[norms][number]))
            else:
                results.append(self.by_own_marks(channel, language))
        return results
