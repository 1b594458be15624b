"""A report as one HTML file, plots included."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from eval.results import Figure, Outcome, Report


def by_figure(systems: dict[str, Outcome]) -> dict[str, dict[str, Figure]]:
    table: dict[str, dict[str, Figure]] = {}
    for system, outcome in systems.items():
        for figure in outcome.figures:
            table.setdefault(figure.name, {})[system] = figure
    return table


def report_html(report: Report) -> str:
    template = files("eval").joinpath("report.html.jinja").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(template).render(report=report, by_figure=by_figure)
