"""Handing over a study's answer: on the terminal, as JSON, as a spreadsheet, as a chart."""

from collections.abc import Callable

from attrs import evolve

from ftsim.cli.options import StudyOptions
from ftsim.display.charts import check_chart_path, save_chart, titled
from ftsim.display.page import chart_of
from ftsim.display.pages import page_of
from ftsim.display.spreadsheet import write_table
from ftsim.display.terminal import print_json, print_page
from ftsim.study.answer import Answer


def deliver(command: str, ask: Callable[[], Answer], options: StudyOptions) -> None:
    if options.chart:
        check_chart_path(options.chart)  # before the battles, not after
    answer = ask()
    as_json = answer.to_json()
    page = page_of(command, as_json)
    # A closed pipe must not cost the files, nor a file that cannot be written the answer.
    try:
        if options.csv:
            write_table(answer.table(), options.csv)
        if options.chart:
            save_chart(titled(chart_of(page), answer.question), options.chart)
    finally:
        if options.json:
            print_json(as_json)
        else:
            print_page(evolve(page, title="\n".join(filter(None, [answer.question, page.title]))))
