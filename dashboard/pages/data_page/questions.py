"""A sheet's problems, listed together, and the widgets that answer them."""

from functools import partial
from typing import Any

import streamlit as st

from dashboard.department.uploads import Duplicates, OutOfRange, Question, Upload, UploadedSheet
from dashboard.pages.kit import show
from dashboard.pages.kit.number_box import number_box
from dashboard.pages.state.visit import bound
from dashboard.presentation.keeping.upload_tables import problems

DUPLICATES = {Duplicates.FIRST: "The first", Duplicates.LAST: "The last", Duplicates.HIGHEST: "The highest"}
_OUT_OF_RANGE = {OutOfRange.ABSENT: "Take as no score", OutOfRange.CLIP: "Hold to 0 or 100"}


def view(upload: Upload, sheet: UploadedSheet) -> None:
    """The problems, and a widget for each kind, which stays so that its answer can be changed."""
    found, answers, layout = sheet.reading.problems, sheet.answers, sheet.reading.layout
    asked = {problem.question for problem in found}
    if found:
        show.table(problems(found))

    def widget(field: str, value: object, convert: type | None = None) -> dict[str, Any]:
        def store(new: object) -> None:
            upload.answer(sheet, **{field: convert(new) if convert else new})

        return bound(f"{field} {sheet.key}", value, store)

    if layout and not layout.is_long and (asked & {Question.MAXIMUM, Question.LAYOUT} or answers.components):
        headings = list(dict.fromkeys(column.heading for column in layout.columns if column.heading))
        chosen = widget("components", list(answers.components), tuple)
        st.multiselect(
            "Read only these columns as components", headings, placeholder="All that hold scores", **chosen
        )
    if Question.MAXIMUM in asked or answers.maximum or answers.maxima:
        _maxima(upload, sheet)
    unknown = [each.subject for each in found if each.question is Question.UNKNOWN_TEXT and each.subject]
    if unknown or answers.absent_markers:
        markers = widget("absent_markers", list(answers.absent_markers), tuple)
        st.multiselect("Texts that mean no score", [*answers.absent_markers, *unknown], **markers)
    if Question.DUPLICATE in asked or answers.duplicates:
        label = "When a student appears twice, which score counts?"
        st.radio(
            label,
            list(DUPLICATES),
            None,
            DUPLICATES.__getitem__,
            horizontal=True,
            **widget("duplicates", answers.duplicates),
        )
    if Question.OUT_OF_RANGE in asked or answers.out_of_range:
        label = "If the maxima are right, what of scores under 0 or over 120%?"
        choice = widget("out_of_range", answers.out_of_range)
        st.radio(label, list(_OUT_OF_RANGE), None, _OUT_OF_RANGE.__getitem__, horizontal=True, **choice)


def _maxima(upload: Upload, sheet: UploadedSheet) -> None:
    answers = sheet.answers
    number_box(
        "Where no maximum is stated, marked out of",
        answers.maximum,
        lambda new: upload.answer(sheet, maximum=new or None),
        key=f"maximum {sheet.key}",
        may_be_empty=True,
        width=320,
    )

    def store(name: str, maximum: float | None) -> None:
        others = {key: value for key, value in sheet.answers.maxima.items() if key != name}
        upload.answer(sheet, maxima={**others, name: maximum} if maximum else others)

    in_doubt = [each.subject for each in sheet.reading.problems if each.question is Question.MAXIMUM]
    names = sorted({*in_doubt, *answers.maxima})
    with st.container(horizontal=True):
        for name in names:
            with st.container(width=160, gap="xxsmall"):
                show.caption(f"{name} is out of")
                number_box(
                    "Maximum",
                    answers.maxima.get(name),
                    partial(store, name),
                    key=f"maximum {hash(name)} {sheet.key}",
                    may_be_empty=True,
                    label_visibility="collapsed",
                )
