"""Keeps the keyboard's focus on a tab, which Streamlit disables for an instant as it redraws the row."""

import streamlit as st

_SCRIPT = """export default () => {
    if (window.mddsKeepsFocus) return;
    window.mddsKeepsFocus = true;
    const restore = (tries) => {
        if (!tries || document.activeElement !== document.body) return;
        document.querySelector('[role="tab"][aria-selected="true"][tabindex]')?.focus();
        setTimeout(restore, 10, tries - 1);
    };
    document.addEventListener("focusout", ({target}) => queueMicrotask(() => {
        const isTakenAway = !target.isConnected || !target.hasAttribute("tabindex");
        if (target.role === "tab" && isTakenAway) restore(100);
    }), true);
}"""


def keep_the_focus() -> None:
    st.components.v2.component("focus", js=_SCRIPT)(key="focus", height=1)
