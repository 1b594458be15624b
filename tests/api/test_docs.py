"""Runs the examples in the docs. Each ends with a comment that shows its output, "..." standing for anything."""

import re
import shutil
import ssl
import subprocess
from pathlib import Path

import httpx
import pytest

from ingest.formats.export import ExportFormat, export_papers
from tests.api.calls import PATIENCE, TOKEN
from tests.conftest import missing
from tests.serving import ROOT, free_port

DOCUMENTED_URL = "http://127.0.0.1:7860"


def examples(page, languages="python|sh"):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```({languages})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def with_papers_ris(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("papers.ris").write_text("".join(export_papers(sample.papers(), ExportFormat.ris)), encoding="utf-8")


def run(language, code, capfd):
    capfd.readouterr()
    if language == "sh":
        shutil.which("curl") or missing("curl is not installed")
        subprocess.run(["sh", "-ec", code], check=True)
    else:
        exec(code, {})
    shown = code.splitlines()[-1].removeprefix("# ")
    assert re.search(
        ".*".join(re.escape(part.strip()) for part in shown.split("...")), capfd.readouterr().out, re.DOTALL
    )


def test_the_python_examples(capfd):
    found = examples("python.md")
    assert found
    for language, code in found:
        run(language, code, capfd)


def test_the_http_examples(changing, capfd):
    found = examples("api.md")
    assert found
    for language, code in reversed(found):  # the last one imports the papers that the others ask about
        run(language, code.replace(DOCUMENTED_URL, changing.url), capfd)


@pytest.mark.slow
def test_the_tls_proxy_example(locked, tmp_path):
    nginx = shutil.which("nginx") or missing("nginx is not installed")
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *certificate.split(), "-keyout", "abstracts.key", "-out", "abstracts.crt"], check=True)
    [(_, site)], address = examples("serving.md", "nginx"), f"127.0.0.1:{free_port()}"
    site = site.replace("443", address).replace("/etc/ssl", str(tmp_path)).replace(DOCUMENTED_URL, locked.url)
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    user = f"user {tmp_path.owner()} {tmp_path.group()};"
    main = f"{user} daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {scratch} {site} }}"
    Path("nginx.conf").write_text(main)
    url, trusting = f"https://{address}", ssl.create_default_context(cafile="abstracts.crt")
    transport = httpx.HTTPTransport(verify=trusting, retries=8)  # until nginx is up
    proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    try:
        with httpx.Client(base_url=url, headers={"Origin": url}, transport=transport, timeout=PATIENCE) as browser:
            assert browser.get("/config").status_code == 401
            assert "Secure" in browser.post("/login", data={"token": TOKEN}).headers["set-cookie"]
            assert browser.get("/config").json()["root"] == url
            assert browser.post("/api/search", json={"query": "sampling"}).status_code == 200
            assert browser.get("/api/papers", headers={"Origin": "https://other.example"}).status_code == 403
    finally:
        proxy.terminate()
        proxy.wait()
