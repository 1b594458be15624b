"""Commands that measure the product."""

import json
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from assistant.settings import Settings
from ui.cli.files import make_folder, write_file
from ui.cli.options import AsJson, LibraryFolder, Model, print_json, show_log, tell


def evaluate(
    source: Annotated[
        str | None,
        typer.Argument(
            help=(
                "Your questions (JSON Lines or CSV), a folder of papers and questions, a BEIR folder, or "
                "scifact. Default: our questions on the sample."
            )
        ),
    ] = None,
    ablate: Annotated[bool, typer.Option("--ablate", help="Also run with each stage switched off.")] = False,
    baselines: Annotated[bool, typer.Option(help="The tutorial recipe embeds every paper again.")] = True,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder for report.html and report.json.")] = Path(
        "report"
    ),
    model: Model = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Measure retrieval, answers, refusals, citations and speed."""
    from eval.datasets import load_collection
    from eval.harness import evaluate as run
    from eval.report import by_figure, report_html
    from ui.cli.display import progress_bar, show_table

    show_log()
    collection = load_collection(source)
    make_folder(output)
    with progress_bar() as advance:
        report = run(
            collection, Settings.load(library, model=model), ablate=ablate, baselines=baselines, on_progress=advance
        )
    write_file(output / "report.json", [json.dumps(report, default=vars, indent=1)])
    write_file(output / "report.html", [report_html(report)])
    if as_json:
        print_json(report)
    for section, systems in () if as_json else report.sections.items():
        rows = [
            [
                name,
                *(
                    f"{f.value:.3f} [{f.low:.2f}, {f.high:.2f}]" if (f := figures.get(system)) else ""
                    for system in systems
                ),
            ]
            for name, figures in by_figure(systems).items()
        ]
        show_table([section.capitalize(), *systems], rows, ruled=False)
        print()
    tell(f"Plots, and every miss with the stage that lost it: {output / 'report.html'}")


def bench(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Abstracts to add. Without: time questions on your library."),
    ] = None,
    size: Annotated[int, typer.Option(min=1, help="How many abstracts to take.")] = 5000,
    peer_python: Annotated[
        Path | None, typer.Option(exists=True, help="A Python that has the peer installed; `make bench` makes one.")
    ] = None,
    keep: Annotated[Path | None, typer.Option(help="Build the libraries in this folder, and leave them there.")] = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Measure speed, memory and disk, beside LangChain's usual recipe."""
    from itertools import chain

    from eval.bench.measures import ingest_costs, query_costs
    from ui.cli.display import show_table

    show_log()
    measures = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        adding = ingest_costs(files, size, folder, peer_python) if files else ()
        for measure in chain(adding, query_costs(folder / "library" if files else Settings.load(library).library)):
            measures.append(measure)
            tell(f"Measured: {measure.name}")
    if as_json:
        print_json(measures)
    else:
        numbers = [(m.name, (m.ours, m.peer, m.times_better)) for m in measures]
        rows = (
            [name, *("" if v is None else f"{v:,.0f}" if v >= 100 else f"{v:.3g}" for v in values)]
            for name, values in numbers
        )
        show_table(["", "ours", "peer", "times better"], rows, ruled=False)


COMMANDS = {"eval": evaluate, "bench": bench}
