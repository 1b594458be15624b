import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.cleaning import clean_record, clean_text, is_truncated
from ingest.records import Record

PLAIN_TEXTS = [
    "It rose by 50% in R&D (p<0.05), to 10² at ~3 ms.",
    "It costs $5 and $10, or US$ 7 to US$ 9, or $5-$10, or 5$ and 10$ each.",
    "If n<k then a>b, and a<b and c>d, so 2*3*4 is in {1, 2}.",
    "<img src=x onerror=alert(1)> ![x](y) <script>alert(1)</script> <think>hm</think> with mean <p> and <b>",
    r"See https://example.org/~a/b_c?x=1&copy=2 or C:\Users\alpha, with --fast and file_{name}.",
]


def abstract_of(raw: str) -> str | None:
    return clean_record(Record(abstract=raw)).abstract


@pytest.mark.parametrize("text", PLAIN_TEXTS)
def test_plain_text_stays_as_it_is(text: str) -> None:
    assert abstract_of(text) == text
    assert abstract_of(rf"{text} Then $\alpha$.") == f"{text} Then α."


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("on 100{,}000 images", "on 100,000 images"),
        (r"$μ$Kit is 2.5$\times$ faster, $10\%$ at $\sim$3 ms", "μKit is 2.5× faster, 10% at ~3 ms"),
        (r"$\textbf{D}$ata, \emph{very {\bf bold}} and {\em more}", "Data, very bold and more"),
        (r"as in~\cite{Key} and \citep[p.~3]{A_1}, point~$X$", "as in [Key] and [A_1, p. 3], point X"),
        (r"$10^{-3}$, H$_2$O, $L^p$, $x_{i,j}^{n+1}$, $90^\circ$, 10^{5}", "10⁻³, H₂O, L^p, x_(i,j)^(n+1), 90°, 10⁵"),
        (r"\(O(n\log n)\), $\frac{a+b}{2n}$, $\sqrt[3]{x}$", "O(n log n), (a+b)/(2n), ³√x"),
        (r"$\mathbb{R}^3$, $a \leq b$, $x\not\in S$, $n<k$", "ℝ³, a ≤ b, x∉S, n<k"),
        (r"Erd\H{o}s, G\"odel, Fran\c{c}ois, {\O}re, Poincar{é}", "Erdős, Gödel, François, Øre, Poincaré"),
        (
            r"\href{https://example.org/~a_b}{our code} at \url{a.org/x_y}",
            "our code (https://example.org/~a_b) at a.org/x_y",
        ),
        (r"\ourtool{} beats \rival by \SI{5}{ms} for \$3", "ourtool beats rival by 5 ms for $3"),
        (r"\textbf{up to $2\times$ or 50% more}", "up to 2× or 50% more"),
        (r"the class of $\mathbb{S}^2\times\ma", "the class of 𝕊²×ma…"),
        (
            "<p>CO<sub>2</sub> in <i>E. coli</i></p><p>10<sup>&minus;3</sup> &amp; p&lt;1</p>",
            "CO₂ in E. coli 10⁻³ & p<1",
        ),
        ("&lt;p&gt;Twice &amp;amp; escaped&lt;/p&gt;", "Twice & escaped"),
        ("<jats:sec><jats:title>Aim</jats:title><jats:p>To see.</jats:p></jats:sec>", "Aim: To see."),
        (
            "<mml:math><mml:semantics><mml:msup><mml:mi>x</mml:mi> <mml:mn>2</mml:mn></mml:msup>"
            "<mml:annotation>x^2</mml:annotation></mml:semantics></mml:math>",
            "x²",
        ),
        (" soft\xadly\n\tspaced\xa0ﬁle\x00\ud800 ", "softly spaced file"),
    ],
)
def test_markup_reads_as_text(raw: str, text: str) -> None:
    assert abstract_of(raw) == text


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("[No abstract available]", None),
        ("N/A", None),
        ("<p> </p>", None),
        ("Abstract: Moss grows.", "Moss grows."),
        ("Abstract Meaning Representation is a graph.", "Abstract Meaning Representation is a graph."),
        (
            "BackgroundMoss grows.MethodsWe count.RESULTS:Many.",
            "Background: Moss grows. Methods: We count. RESULTS: Many.",
        ),
        ("Moss grows. © 2020 A publisher. All rights reserved.", "Moss grows."),
        ("Moss grows. (C) 2020 A publisher.", "Moss grows."),
        ("Moss grows. Copyright © 2020 A. TRIAL REGISTRATION: N1.", "Moss grows. TRIAL REGISTRATION: N1."),
        ("© 2020 Publisher Ltd Moss grows.", "Moss grows."),
        ("We used Tool© on it. Copyright law is old. (c) 2000 people came.", ...),
    ],
)
def test_boilerplate(raw: str, text: str | None) -> None:
    assert abstract_of(raw) == (raw if text is ... else text)


@pytest.mark.parametrize(
    ("record", "doi", "arxiv_id", "url"),
    [
        (Record(doi="https://doi.org/10.1000/A\\_B."), "10.1000/a_b", None, "https://doi.org/10.1000/a_b"),
        (
            Record(doi="10.48550/arXiv.2001.00001", url="http://a.org"),
            "10.48550/arxiv.2001.00001",
            "2001.00001",
            "http://a.org",
        ),
        (
            Record(source_id="hep-th/9901001v2", url="javascript:x"),
            None,
            "hep-th/9901001",
            "https://arxiv.org/abs/hep-th/9901001",
        ),
        (
            Record(url="https://arxiv.org/pdf/2001.00001v3.pdf"),
            None,
            "2001.00001",
            "https://arxiv.org/pdf/2001.00001v3.pdf",
        ),
        (Record(pmid="12"), None, None, "https://pubmed.ncbi.nlm.nih.gov/12/"),
        (Record(source_id="12345", doi="n/a", abstract="See arXiv:2001.00001."), None, None, None),
    ],
)
def test_identifiers(record: Record, doi: str | None, arxiv_id: str | None, url: str | None) -> None:
    cleaned = clean_record(record)
    assert (cleaned.doi, cleaned.arxiv_id, cleaned.url) == (doi, arxiv_id, url)


@pytest.mark.parametrize(
    ("record", "retracted"),
    [
        (Record(title="RETRACTED: Moss"), True),
        (Record(title="Moss (Retracted article. See vol. 2)"), True),
        (Record(abstract="This paper has been withdrawn by the author."), True),
        (Record(title="Retracted papers keep being cited", abstract="The drug was withdrawn in 2004."), False),
    ],
)
def test_retraction(record: Record, retracted: bool) -> None:
    assert clean_record(record).retracted is retracted


@pytest.mark.parametrize(
    "ending", ["and so on...", "it grows […]", "faster than the", "it grows,", "we also obser", "(see Table"]
)
def test_cut_off(ending: str) -> None:
    assert is_truncated(f"We observed moss, {ending}")


@pytest.mark.parametrize(
    "ending", ["it grows.", 'we call it "moss."', "it grows in shade", "see https://example.org/a"]
)
def test_not_cut_off(ending: str) -> None:
    assert not is_truncated(f"We observed moss, {ending}")


SCRAPS = st.sampled_from(
    [*"\\${}^_~&<>/ %a1é\n", r"\frac", r"\href", r"\sqrt[", r"\'", r"\cite", "<i>", "</i>", "<sup>", "</sup>", "&#x"]
)
WRAPPERS = st.sampled_from(
    ["%s", "<i>%s</i>", r"\textbf{%s}", r"{\em %s}", r"$\mathrm{%s}$", r"\own{%s}", "<jats:p>%s</jats:p>"]
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(SCRAPS | st.text(max_size=3), max_size=30).map("".join))
def test_any_text_becomes_one_storable_line(raw: str) -> None:
    text = clean_text(raw)
    assert text.encode().decode() == " ".join(text.split())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(WRAPPERS, st.from_regex(r"[a-z]{2,8}|[1-9][0-9]?\.[0-9]%?", fullmatch=True))))
def test_no_word_or_figure_is_lost(parts: list[tuple[str, str]]) -> None:
    assert clean_text(" ".join(wrapper % word for wrapper, word in parts)).split() == [word for _, word in parts]


@pytest.mark.parametrize(
    "unit", ["{\\a", "<i>", "<p>a</p>", "$a ", "\\(", "\\frac", "&amp;", "``", "\\url{", "\\emph{$", "(", "a"]
)
def test_repetitive_text_takes_no_long_time(unit: str) -> None:
    start = time.process_time()
    is_truncated(abstract_of(unit * (50_000 // len(unit))) or "")
    assert time.process_time() - start < 3
