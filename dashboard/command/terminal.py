"""Results as plain text."""

import textwrap
from collections.abc import Iterable
from itertools import zip_longest

from dashboard.grouping import Grouping
from dashboard.listings import TEXT, Listing
from dashboard.listings import answer as answer_listings
from dashboard.listings import methods as method_listings
from dashboard.listings import students as student_listings
from dashboard.wording import answer, explanation, methods
from dashboard.wording.settings import in_force
from engine.comparison import Comparison
from engine.settings import Settings

_WIDTH, _WIDEST_CELL = 100, 44


def analyses(groupings: Iterable[Grouping], settings: Settings) -> str:
    return _laid_out(
        [" ".join(in_force(settings)), *(part for each in groupings for part in _analysis(each))]
    )


def _analysis(grouping: Grouping) -> list[str | Listing]:
    analysis = grouping.analysis
    opening: list[str | Listing] = [
        f"== {analysis.cohort.title} ==",
        answer.headline(analysis),
        " ".join(explanation.who_took_part(analysis) + explanation.cautions(analysis)),
    ]
    if answer.why_no_result(analysis):
        return opening
    return [
        *opening,
        answer_listings.ranking(analysis),
        answer_listings.matrix(analysis),
        grouping.explanation,
        student_listings.clusters(grouping),
    ]


def comparison(found: Comparison) -> str:
    rules, shown = found.associations, method_listings.RULES_SHOWN
    return _laid_out(
        [
            methods.where_selectors_agree(found.table, found.selectors)
            + f" MDA is {methods.SELECTORS['MDA']}.",
            method_listings.selectors(found.table, found.selectors),
            methods.best_clusterer(found.clusterers),
            method_listings.clusterers(found.clusterers),
            method_listings.agreement(found.clusterers),
            methods.CLASSIFICATION if found.classifications else "",
            method_listings.classifications(found.classifications),
            methods.rules_found(len(rules), shown),
            method_listings.associations(found.table, rules[:shown]),
        ]
    )


def _laid_out(parts: list[str | Listing]) -> str:
    return "\n\n".join(
        textwrap.fill(part, _WIDTH, break_on_hyphens=False) if isinstance(part, str) else _table(part)
        for part in parts
        if len(part)
    )


def _table(listing: Listing) -> str:
    rows = [
        [textwrap.wrap(text, _WIDEST_CELL) for text in row]
        for row in (listing.headings, *listing.text_rows())
    ]
    lines = [line for row in rows for line in zip_longest(*row, fillvalue="")]
    widths = [max(map(len, texts)) for texts in zip(*lines, strict=True)]
    aligns = [str.ljust if column.style == TEXT else str.rjust for column in listing.columns]
    return "\n".join(
        "  "
        + "  ".join(
            align(text, width) for align, text, width in zip(aligns, line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
