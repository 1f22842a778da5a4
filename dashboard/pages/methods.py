"""Do other methods agree?"""

import streamlit as st

from dashboard.pages.kit import show
from dashboard.pages.kit.plain_file import upload_plain_sheet
from dashboard.pages.state.caches import remembered
from dashboard.pages.state.screen import Library
from dashboard.pages.state.visit import kept
from dashboard.pages.students.splitting import choose_cluster_count
from dashboard.presentation.domination import headlines
from dashboard.presentation.methods import method_sentences, method_tables
from data.tables.categorical import CategoricalData, categorise_sheet
from engine.domination.table import Table
from engine.groups.associations import find_associations
from engine.groups.classification import classify_by_clustering
from engine.groups.comparison import compare_clusterers, compare_selectors, usual_groups
from engine.model.errors import InputError

_SOURCES = ("This cohort", "Any table of categories")


def view(library: Library) -> None:
    title_place = st.container()
    source = st.segmented_control(
        "Compare on", _SOURCES, default=_SOURCES[0], required=True, **kept("source")
    )
    analysis = library.analysis()
    with title_place:
        show.title(f"Methods on {analysis.cohort.title if source == _SOURCES[0] else 'any table'}")
    if source == _SOURCES[0] and (reason := headlines.why_no_result(analysis)):
        show.headline(reason)
        return
    digest, read = (
        (analysis.digest, CategoricalData(analysis.table, None, ()))
        if source == _SOURCES[0]
        else _any_table(library)
    )
    _selectors(digest, read)
    _clusterers(digest, read)
    _rules(digest, read.table)


def _any_table(library: Library) -> tuple[str, CategoricalData]:
    if library.visit.hide_names:
        raise InputError("Any column of another table could hold names. Switch off “Hide names” to use one.")
    uploaded = upload_plain_sheet("A table with a row of headings, and a row for each case", key="any table")
    if uploaded is None:
        st.caption("Survey answers, say. Columns of numbers are cut into categories.")
        st.stop()
    digest, sheet = uploaded
    left, right = st.columns(2)
    known = (
        left.selectbox("Class column, if it has one", sheet.headings, None, **kept(f"class {digest}")) or ""
    )
    ignore = right.multiselect("Leave out", sheet.headings, **kept(f"ignore {digest}"))
    digest += (
        "".join(f"-{sheet.position(heading)}" for heading in ignore) + f" {known and sheet.position(known)}"
    )
    read = remembered(lambda: categorise_sheet(sheet, class_column=known, ignore=ignore), "table", digest)
    show.paragraphs(read.notes, "caption")
    return digest, read


def _selectors(digest: str, read: CategoricalData) -> None:
    found = remembered(lambda: compare_selectors(read.table, read.classes), "selectors", digest)
    show.headline(method_sentences.where_selectors_agree(read.table, found))
    show.table(method_tables.selectors(read.table, found))
    show.caption(f"MDA is {method_sentences.SELECTORS['MDA']}. {method_sentences.RELATIVES}")
    with st.expander("What each method measures"):
        show.paragraphs(f"{name}: {method_sentences.SELECTORS[name]}." for name in found)


def _clusterers(digest: str, read: CategoricalData) -> None:
    table, classes = read.table, read.classes
    st.header("Clustering methods", anchor=False)
    groups = choose_cluster_count(
        remembered(lambda: usual_groups(table, classes), "suggested", digest), digest
    )
    found = remembered(lambda: compare_clusterers(table, groups, classes), "clusterers", digest, groups)
    show.note(method_sentences.best_clusterer(found), "strong")
    show.table(method_tables.clusterers(found))
    show.table(method_tables.agreement(found))
    show.paragraphs(
        [method_sentences.MEASURES] + [method_sentences.CLASS_MEASURES] * (classes is not None), "caption"
    )
    if classes is not None and st.toggle("Classify by clustering", key="classify"):
        results = remembered(
            lambda: classify_by_clustering(table, classes, groups), "classify", digest, groups
        )
        show.caption(
            method_sentences.CLASSIFICATION if results else "That takes ten rows, in two classes or more."
        )
        show.table(method_tables.classifications(results))


def _rules(digest: str, table: Table) -> None:
    st.header("Rules between categories", anchor=False)
    rules = remembered(lambda: find_associations(table), "rules", digest)
    if table.absent.any() and not st.toggle("Include rules about absent scores", **kept("absence rules")):
        rules = [rule for rule in rules if not rule.concerns_absence]
    show.note(method_sentences.rules_found(len(rules), method_tables.RULES_SHOWN), "strong")
    if rules:
        show.table(method_tables.associations(table, rules[: method_tables.RULES_SHOWN]))
        show.download(
            "Download every rule", lambda: method_tables.associations(table, rules).to_csv(), "rules.csv"
        )
    show.caption(method_sentences.RULES)
