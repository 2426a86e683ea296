"""What the page plays."""

from dataclasses import replace

import pytest
import soundfile
from conftest import speech, timed
from report_pages import decided, press, texts, written

from prosody.cli import report as command

# Notes the audio's clock whenever the page starts or stops it.
WATCH = """() => {
  heard = [];
  const audio = document.querySelector("audio");
  for (const name of ["play", "pause"]) {
    audio[name] = () => {
      const changes = name === "play" || !audio.paused;
      const result = HTMLMediaElement.prototype[name].call(audio); // `play` may go back to the start
      if (changes) heard.push(audio.currentTime);
      return result;
    };
  }
}"""
# When the sound first rises in what the browser decodes.
ONSET = """async () => {
  const mp3 = Uint8Array.from(atob(document.querySelector("script.sound").textContent), (own) => own.charCodeAt(0));
  const sound = await new OfflineAudioContext(1, 1, 12000).decodeAudioData(mp3.buffer);
  return sound.getChannelData(0).findIndex((sample) => Math.abs(sample) > 0.1) / sound.sampleRate;
}"""


def listening(page, first_word_start=0.2):
    """Returns a function that gives the starts and stops so far, on the transcript's clock."""
    lag = page.evaluate(ONSET) - first_word_start
    page.evaluate(WATCH)
    return lambda: [time - lag for time in page.evaluate("heard")]


def test_a_sentence_is_played_to_its_end_and_no_further(report):
    text = "Go. We do. Then the rest of it follows at once."
    words = timed(text, pause=0)
    soundfile.write("talk.wav", speech(words), 16000)
    page = report(written(replace(decided(text), start=words.start, end=words.end)), "--audio", "talk.wav")
    heard = listening(page)
    page.locator(".when").nth(1).click()
    page.wait_for_selector(".playing", state="detached")
    start, stop = heard()
    assert start == pytest.approx(words.start[1], abs=0.02)
    assert words.end[2] - 0.02 < stop < words.end[2] + 0.15


def test_a_step_plays_its_context_and_escape_stops_it(report, talk):
    page = report(written(decided(doubts={12: 0.4})), "--audio", "talk.wav")
    heard = listening(page)
    press(page, "n")
    assert heard() == pytest.approx([talk.start[7]], abs=0.02) and page.is_visible(".playing")
    press(page, "Escape")
    assert len(heard()) == 2 and page.evaluate("document.querySelector('audio').paused")


def test_playback_starts_in_the_right_place_after_the_audio_has_run_out(report):
    given = decided("We do. Go.")
    soundfile.write("talk.wav", speech(given)[: int(16000 * given.end[-1])], 16000)
    page = report(written(given), "--audio", "talk.wav")
    heard = listening(page)
    for _ in range(2):
        press(page, "End Enter")
        page.wait_for_selector(".playing", state="detached")
    assert heard().count(pytest.approx(given.start[2] - 0.05, abs=0.02)) == 2


def test_words_beyond_the_audio_are_not_played(report, talk):
    soundfile.write("short.wav", speech(talk)[: int(16000 * (talk.start[23] - 0.1))], 16000)
    page = report(written(decided()), "--audio", "short.wav")
    heard = listening(page)
    press(page, "End Enter ArrowLeft*4 Space")
    page.locator(".when").last.click()
    assert heard() == [] and "no audio here" in page.inner_text("#status")
    assert page.locator(".audible").count() == 4 and "does not hold 5 words" in page.inner_text("h3")


def test_a_page_without_times_offers_no_playback(report, talk):
    page = report("talk.txt", "--audio", "talk.wav")
    assert "no word times" in page.inner_text("h3") and not texts(page, ".audible, script.sound")
    assert "hear" not in (page.inner_text("#legend") + page.inner_text("#toolbar")).lower()


def test_audio_over_the_limit_is_left_out_with_a_note(report, talk, monkeypatch, tmp_path):
    monkeypatch.setattr(command, "_AUDIO_HOURS", 0.001)
    (tmp_path / "wav.scp").write_text("one talk.wav\ntwo copy.wav\n")
    (tmp_path / "copy.wav").write_bytes((tmp_path / "talk.wav").read_bytes())
    page = report(written(decided(recording="one"), decided(recording="two")), "--audio", "wav.scp")
    assert ["left out" in heading for heading in texts(page, "h3")] == [False, True]
    assert (page.locator(".sentence").count(), page.locator(".audible").count()) == (10, 5)
