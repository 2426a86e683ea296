"""The HTML report, as text and in a browser."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from conftest import needs

HOSTILE = '</script><img/src=x/onerror=document.title="owned">'
# Clicks the second sentence, and leaves what happened in the title.
PROBE = """<script>
document.querySelectorAll(".sentence")[1].click();
const audio = document.querySelector("audio");
audio.onloadedmetadata = () => (document.title = JSON.stringify([audio.duration, audio.currentTime]));
</script>"""


def browser(page, *options):
    flags = [
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    flags += [f"--user-data-dir={Path('profile').resolve()}", *options]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    return subprocess.run(
        [shutil.which("chromium"), *flags, "--dump-dom", Path(page).resolve().as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout


def test_the_page_is_self_contained_and_words_stay_data(cli, talk):
    Path("talk.ctm").write_text(Path("talk.ctm").read_text().replace("joining", HOSTILE))
    page = cli("report", "talk.ctm", "--audio", "talk.wav").out
    assert page.count("</script>") == 2 and "<img" not in page and not re.search(r"(src|href)=\"http", page)


@needs("chromium")
def test_the_page_in_a_browser(cli, talk):
    Path("talk.ctm").write_text(Path("talk.ctm").read_text().replace("joining", HOSTILE))
    Path("talk.txt").write_text(
        Path("talk.txt").read_text().replace("everyone.", "everyone").replace("things", "things.")
    )
    cli("segment", "talk.ctm", "--model", "en-fast", "-o", "fast.tsv")
    assert (
        cli(
            "report",
            "talk.ctm",
            "fast.tsv",
            "--reference",
            "talk.txt",
            "--audio",
            "talk.wav",
            "--annotate",
            "-o",
            "a.html",
        ).status
        == 0
    )
    shown = browser("a.html").partition('<script type="application/json"')[0]
    assert [len(re.findall(f'class="word {kind}', shown)) for kind in ("hit", "miss", "alarm")] == [4, 1, 1]
    assert (
        shown.count('class="contour"') == len(talk)
        and shown.count('class="curve"') == 2
        and "<td>fast.tsv</td>" in shown
    )
    assert html.escape(HOSTILE[:-2], quote=False) in shown and "<title>talk.ctm</title>" in shown

    unguarded = re.sub(r'<meta http-equiv="Content-Security-Policy".*', "", Path("a.html").read_text())
    Path("probe.html").write_text(unguarded.replace("</body>", PROBE + "</body>"))
    title = re.search(r"<title>(.*)</title>", browser("probe.html", "--timeout=3000", "--virtual-time-budget=3000"))[1]
    duration, position = json.loads(title)
    assert abs(duration - talk.end[-1] - 0.3) < 0.3 and abs(position - talk.start[3]) < 0.3
