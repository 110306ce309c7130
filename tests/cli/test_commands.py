import json
import subprocess
import sys
from pathlib import Path

from warcio.archiveiterator import ArchiveIterator

from kin_notebook.cli.main import main
from tests.support.site import Response, article, redirect


def test_fetch_prints_a_framed_page(site):
    url = site.add("/", Response("a \x1b[31mword " * 50, type="text/plain"))
    done = subprocess.run(
        [sys.executable, "-m", "kin_notebook", "fetch", "--max-chars", "50", url], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("<<<untrusted")
    assert "\x1b" not in done.stdout
    assert "Raise --max-chars" in done.stdout


def test_exit_statuses(site, capsys):
    assert main(["fetch", "--json", "--focus", "timber", site.add("/", article()), site.url("/404")]) == 1
    rows = json.loads(capsys.readouterr().out)
    assert [row["status"] for row in rows] == ["ok", "http_error"]
    assert "timber" in rows[0]["passages"][0]["text"]
    assert main(["fetch", "--replay", "nowhere", site.url()]) == 2
    assert "no recording" in capsys.readouterr().err


def test_changes_writes_nothing(site, capsys):
    main(["fetch", "--record", "evidence", site.add("/", Response("It was 1.", type="text/plain"))])
    files = sorted(Path("evidence").rglob("*"))
    assert main(["changes", "evidence"]) == 0
    site.add("/", Response("It was 2.", type="text/plain"))
    assert main(["changes", "evidence"]) == 1
    assert "[-1.-]{+2.+}" in capsys.readouterr().out
    assert sorted(Path("evidence").rglob("*")) == files


def test_export_is_read_back_by_warcio(site):
    reached = site.add("/new", article())
    main(["fetch", "--record", "evidence", site.add("/old", redirect("/new"))])
    assert main(["export", "evidence"]) == 0
    with Path("evidence.warc.gz").open("rb") as archive:
        records = {
            record.rec_type: (record.rec_headers["WARC-Target-URI"], record.content_stream().read())
            for record in ArchiveIterator(archive, check_digests="raise")
        }
    assert records["response"] == (reached, article().encode())
    assert b"/old" in records["metadata"][1]
    assert b"timber" in records["conversion"][1]
    assert main(["export", "evidence"]) == 2


def test_demo_keeps_the_users_edits():
    assert main(["demo", "--copy-only", "here"]) == 0
    assert Path("here/evidence/kin-recording.json").exists()
    Path("here/tour.ipynb").write_text("mine")
    main(["demo", "--copy-only", "here"])
    assert Path("here/tour.ipynb").read_text() == "mine"
