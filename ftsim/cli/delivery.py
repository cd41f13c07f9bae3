"""Handing over a study's answer: on the terminal, as JSON, as a spreadsheet, as a chart."""

from collections.abc import Callable

from attrs import evolve

from ftsim.cli.options import Options
from ftsim.display.pages import page_of
from ftsim.display.terminal import print_json, print_page
from ftsim.output.files import Output
from ftsim.study.answers.answer import Answer
lazy from ftsim.display.charts import chart_file, save_chart
lazy from ftsim.display.spreadsheet import TABLE, write_table


def outputs_of(options: Options, option: str = "") -> list[Output]:
    """`option` is the one that named the files, if not --csv and --chart."""
    csv, chart, overwrite = options.csv, options.chart, options.overwrite
    return [
        *([Output(option or "--csv", csv, TABLE, overwrite)] if csv else ()),
        *([chart_file(option or "--chart", chart, overwrite)] if chart else ()),
    ]


def deliver(command: str, ask: Callable[..., Answer], options: Options, option: str = "") -> None:
    """`ask` takes the options that every study does."""
    outputs = outputs_of(options, option)
    answer = ask(**options.for_api(), outputs=outputs)
    as_json = answer.to_json()
    page = page_of(command, as_json)
    # A closed pipe must not cost the files, nor a file that cannot be written the answer.
    try:
        for output in outputs:
            if output.kind is TABLE:
                write_table(answer.table(), output)
            else:
                save_chart(answer.question, page.chart.plot, output)
    finally:
        if options.json:
            print_json(as_json)
        else:
            print_page(evolve(page, title="\n".join(filter(None, [answer.question, page.title]))))
