import json

import pytest

from benchmarks.driver import serving
from tests.browser.gradebooks import analyse_upload, rows_of

pytestmark = pytest.mark.long

# By default, each of Test's three categories lies inside one of Lab's two. A cut at 67 parts Lab's 63 from
# its 70 and joins Test's 63 to its 50, and then it is the other way round.
MARKS = "ID,Lab /100,Test /100\n" + "".join(
    f"S{n}{k},{lab},{test}\n"
    for n, (lab, test) in enumerate([(63, 50), (70, 63), (90, 90)])
    for k in range(6)
)


@pytest.fixture
def visitor(visit, dashboard, write):
    visitor = visit(f"{dashboard}/?sample=thesis")
    analyse_upload(visitor, write("Maths.csv", MARKS))
    visitor.go_to("What-if")
    return visitor


def test_the_pick_changes_during_a_drag_and_the_scenario_outlasts_a_page_change(visitor):
    box = visitor.field("Cut 3").bounding_box()

    def at(score):
        return box["x"] + 8 + (box["width"] - 16) * score / 100, box["y"] + box["height"] / 2

    visitor.page.mouse.move(*at(61))
    visitor.page.mouse.down()
    visitor.page.mouse.move(*at(67), steps=6)
    visitor.settle()
    assert "Test now dominates, instead of Lab." in visitor.headline
    visitor.page.mouse.up()
    visitor.go_to("Course")
    assert visitor.headline.startswith("Lab dominates")
    visitor.go_to("What-if")
    assert visitor.field("Cuts").input_value() == "21, 41, 67, 81"
    visitor.click("List the students who change category or group")
    moved = rows_of(visitor.download("Download this list"))
    assert {row["Student"] for row in moved if row["Change of"].startswith("Category")} == {
        f"S{n}{k}" for n in (0, 1) for k in range(6)
    }
    visitor.click("Apply the scenario to all cohorts")
    assert "The answer changes in 1 of 1 cohort" in visitor.text
    visitor.click("Adopt for every page")
    visitor.go_to("Course")
    assert visitor.headline.startswith("Test dominates")


def test_quick_key_presses_all_count(visitor):
    visitor.field("Cut 1").focus()
    for _ in range(9):
        visitor.page.keyboard.press("ArrowRight", delay=40)
    visitor.settle()
    assert visitor.field("Cuts").input_value() == "30, 41, 61, 81"
    visitor.click("Reset")
    assert visitor.field("Cut 1").input_value() == "21"


def test_invalid_cuts_are_explained_in_place_and_an_override_is_downloaded(visitor):
    visitor.type("Cuts", "50, 40")
    assert "40 follows 50" in visitor.page.get_by_role("alert").inner_text()
    visitor.choose("Cuts for", "Test")
    visitor.type("Cuts", "49.5")
    visitor.type("Names, lowest first", "Fail, Pass")
    visitor.click("Leave out those students")
    scenario = json.loads(visitor.download("Download the scenario"))
    assert scenario["overrides"] == {"Test": {"cuts": [49.5], "names": ["Fail", "Pass"]}}
    assert (scenario["binning"]["cuts"], scenario["missing"]) == ([21, 41, 61, 81], "drop")


def save_over(visitor, name):
    if not visitor.field("Scenario name").is_visible():
        visitor.click("Save by name")
    if not visitor.page.get_by_role("checkbox", name="Save over").is_checked():
        visitor.click("Save over the scenario of that name")
    visitor.type("Scenario name", name)


def test_a_scenario_is_saved_over_only_with_valid_cuts_and_outlasts_a_restart(visit, command):
    with serving(*command) as address:
        visitor = visit(f"{address}/what-if")
        visitor.type("Cuts", "45, 55, 70")
        visitor.click("Save by name")
        visitor.type("Scenario name", "Faculty rule")
        assert "Saved “Faculty rule”" in visitor.text
        visitor.type("Cuts", "45, 55, 50")
        save_over(visitor, "Faculty rule")
        assert "The typed cuts or names are not valid, so nothing was done." in visitor.text
        visitor.type("Cuts", "45, 55, 75")
        save_over(visitor, "Faculty rule")
    with serving(*command) as address:
        visitor = visit(f"{address}/course")
        visitor.choose("Categories", "Faculty rule")
        assert "55-74" in visit(visitor.page.url).text


def test_a_slider_stops_short_of_its_neighbour(visitor):
    visitor.field("Cut 1").press("End")
    visitor.settle()
    assert visitor.field("Cuts").input_value() == "40, 41, 61, 81"


def test_other_categories_change_no_result(visit, dashboard):
    visitor = visit(f"{dashboard}/course?sample=thesis")
    figures = visitor.page.locator(".mdds-figures").inner_text()
    visitor.choose("Categories", "UK")
    assert "passed" in figures
    assert visitor.page.locator(".mdds-figures").inner_text() == figures
