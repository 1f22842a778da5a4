"""The department's categories, pass mark and scenarios, and a person's own preferences. All of them last."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from dashboard.department.desk import Desk
from dashboard.presentation.what_if import scenario_sentences
from data.workspace.ledger import Ledger
from data.workspace.stored_values import Choices, Deed, Preferences
from engine.model.binning import PRESETS
from engine.model.errors import InputError
from engine.model.identity import name_key
from engine.model.settings import Settings

_USUAL = "usual"


@dataclass(frozen=True)
class InForce:
    """`scenario` is the saved scenario that the settings are, give or take the pass mark; if any."""

    settings: Settings
    scenario: str | None
    scenarios: dict[str, Settings]
    hide_names: bool

    @property
    def preset(self) -> str | None:
        shared = None if self.settings.overrides else self.settings.binning
        return next((name for name, binning in PRESETS.items() if binning == shared), None)


def in_force(desk: Desk) -> InForce:
    with desk.home.reading() as ledger:
        choices, scenarios = _choices(ledger), dict(sorted(ledger.scenarios.all().items()))
        preferences = ledger.preferences.get(desk.who) or Preferences()
    name = choices.scenario if choices.scenario in scenarios else None
    if name and scenarios[name] != choices.settings:
        name = next((other for other, each in scenarios.items() if each == choices.settings), name)
    return InForce(choices.settings, name, scenarios, preferences.hide_names)


def set_pass_mark(desk: Desk, mark: float) -> None:
    with desk.home.changing() as ledger:
        now = _choices(ledger)
        _choose(desk, ledger, replace(now, settings=replace(now.settings, pass_mark=mark)))


def choose_preset(desk: Desk, name: str) -> None:
    """Change the categories, and nothing else."""
    with desk.home.changing() as ledger:
        _choose(
            desk, ledger, Choices(replace(_choices(ledger).settings, binning=PRESETS[name], overrides=()))
        )


def choose_scenario(desk: Desk, name: str) -> None:
    """Put a saved scenario in force, with its pass mark."""
    with desk.home.changing() as ledger:
        if (settings := ledger.scenarios.get(name)) is None:
            raise InputError(f"The scenario “{name}” has been deleted.")
        _choose(desk, ledger, Choices(settings, name))


def adopt(desk: Desk, tried: Settings) -> None:
    """Put in force what was tried on the What-if page. The pass mark stays as it is."""
    with desk.home.changing() as ledger:
        settings = replace(tried, pass_mark=_choices(ledger).settings.pass_mark)
        name = next((name for name, each in ledger.scenarios.all().items() if each == settings), None)
        _choose(desk, ledger, Choices(settings, name))


def save_scenario(
    desk: Desk, name: str, settings: Settings, *, replacing: Mapping[str, Settings] | None = None
) -> None:
    """`replacing` are the scenarios that may be saved over, as the user saw them."""
    with desk.home.changing() as ledger:
        if not name or name_key(name) in map(name_key, PRESETS):
            raise InputError("Give the scenario a name, other than a preset's.")
        saved = ledger.scenarios.all()
        name = next((each for each in saved if name_key(each) == name_key(name)), name)
        if name in saved and saved[name] not in (settings, (replacing or {}).get(name)):
            raise InputError(f"There is already a scenario called “{name}”. Tick the box to save over it.")
        ledger.scenarios.put(name, settings)
        desk.record(
            ledger, Deed.SAVED_SCENARIO, name, " ".join(scenario_sentences.describe_settings(settings))
        )
        if (now := _choices(ledger)).scenario == name:  # What is in force under this name follows it.
            _choose(desk, ledger, replace(now, settings=settings))


def delete_scenario(desk: Desk, name: str, as_seen: Settings) -> None:
    with desk.home.changing() as ledger:
        if ledger.scenarios.get(name) != as_seen:
            raise InputError(
                f"The scenario “{name}” was changed or deleted from elsewhere, so nothing was done."
            )
        ledger.scenarios.remove(name)
        desk.record(ledger, Deed.DELETED_SCENARIO, name)


def follow_renamings(desk: Desk, renamed: Mapping[str, str]) -> None:
    """Settings go by component name, so what they say of an old name must hold for the new one too."""
    with desk.home.changing() as ledger:
        now = _choices(ledger)
        ledger.choices.put(_USUAL, replace(now, settings=now.settings.following(renamed)))
        for name, settings in ledger.scenarios.all().items():
            ledger.scenarios.put(name, settings.following(renamed))


def hide_names(desk: Desk, hidden: bool) -> None:
    with desk.home.changing() as ledger:
        ledger.preferences.put(desk.who, Preferences(hidden))


def _choices(ledger: Ledger) -> Choices:
    return ledger.choices.get(_USUAL) or Choices()


def _choose(desk: Desk, ledger: Ledger, new: Choices) -> None:
    old = _choices(ledger)
    ledger.choices.put(_USUAL, new)
    if new.settings != old.settings:
        desk.record(
            ledger, Deed.CHOSE_SETTINGS, "", scenario_sentences.settings_changed(old.settings, new.settings)
        )
