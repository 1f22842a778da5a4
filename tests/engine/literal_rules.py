"""The rules as they are worded, for one student at a time, in fractions. It shares no code with the engine.

A mark is a number of points, or "absent", "excused" or "awaiting".
"""

from fractions import Fraction
from itertools import combinations
from math import floor


def group_mark(marks, maxima, group, absent):
    """A percentage, None if all is excused, or "incomplete"."""
    work = [name for name in group["components"] if marks[name] != "excused"]
    if not work:
        return None
    if any(marks[name] == "awaiting" for name in work):
        return "incomplete"
    drops = group["drop_lowest"]
    if absent == "incomplete":
        drops -= sum(marks[name] == "absent" for name in work)
        work = [name for name in work if marks[name] != "absent"]
        if drops < 0 or not work:
            return "incomplete"
    return max(
        100
        * Fraction(sum(0 if marks[name] == "absent" else marks[name] for name in kept))
        / sum(maxima[name] for name in kept)
        for kept in combinations(work, max(len(work) - drops, 1))
    )


def held(total, rules):
    step = rules["round_to"] and Fraction(str(rules["round_to"]))
    return floor(total / step + Fraction(1, 2)) * step if step else total


def one_attempt(marks, maxima, bonus, rules):
    groups = [(group, group_mark(marks, maxima, group, rules["absent"])) for group in rules["group"]]
    groups = [(group, mark) for group, mark in groups if mark is not None]
    if not groups or any(mark == "incomplete" for _, mark in groups):
        return None, "incomplete"
    total = (
        sum(group["weight"] * mark for group, mark in groups) / sum(group["weight"] for group, _ in groups)
        + bonus
    )
    cleared = all(mark >= (group["must_reach"] or 0) for group, mark in groups)
    return total, "pass" if cleared and held(total, rules) >= rules["pass_mark"] else "fail"


def outcome(marks, maxima, bonus, resit_percent, rules):
    """The total, grade and result."""
    total, result = one_attempt(marks, maxima, bonus, rules)
    for resit in rules["resit"]:
        if resit_percent is not None and result != "pass":
            percent = min(resit_percent, resit["cap_score"] or 1000)
            again = {**marks, resit["replaces"]: Fraction(percent * maxima[resit["replaces"]], 100)}
            second_total, second_result = one_attempt(again, maxima, bonus, rules)
            if second_result == "pass" or result == "incomplete":
                total, result, cap = second_total, second_result, resit["cap_total"]
                if total is not None and cap and max(total, held(total, rules)) >= cap:
                    total = cap
    if result == "incomplete":
        return None, "", result
    reached = [
        name for name, start in rules["grades"].items() if result == "pass" and held(total, rules) >= start
    ]
    return total, reached[0] if reached else "F", result
