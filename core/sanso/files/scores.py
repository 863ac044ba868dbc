"""People's ratings and other tools' scores, from tables. One bad row refuses the whole file."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.base.text import storable
from sanso.domain.ratings import Rating, criterion_named, ends_of, rater_name
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.parts import MAX_NAME_LENGTH
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Range, Scale, Value
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, as_text
from sanso.files.export import unguarded
from sanso.files.rows import MissingColumn, line_error
from sanso.files.tables import read_table

T = TypeVar("T")
Cells = dict[str, str]
_EXPLAINED, _LISTED = 5, 1000


class Table(NamedTuple, Generic[T]):
    items: list[T]
    skipped: int
    """Rows about works that are not in the run, where the caller allowed that."""


def read_ratings(
    path: Path,
    works: Sequence[Work],
    rubric: Rubric | None = None,
    skip_unknown: bool = False,
    encoding: str | None = None,
) -> Table[Rating]:
    """A `rubric` tells the scale of the criteria that it has. Any other takes the scale of its first row."""
    scales: dict[str, Scale] = dict(rubric.scales) if rubric else {}
    name_of = cache(lambda name: (criterion_named(rubric, name) if rubric else None) or name)

    def parse(work: str, cells: Cells) -> tuple[Hashable, Rating]:
        name = name_of(cells["criterion"])
        if not 0 < len(name) <= MAX_NAME_LENGTH or "\n" in name:
            raise SansoError(_("a name is one line of at most {limit} characters", limit=MAX_NAME_LENGTH))
        scale = scales.setdefault(name, YES_NO if YES_NO.read(cells["score"]) else ONE_TO_FIVE)
        value = _value(cells["score"], scale, fractional=False)
        note = cells["note"] or cells["rationale"]
        rating = Rating(work, rater_name(cells["rater"]), name, value, note, ends=ends_of(scale))
        if rubric:
            rating = rating._replace(formerly=rubric.lineage(name)[:-1])
        return rating.slot, rating

    return _read(path, works, ("rater",), ("note", "rationale"), parse, skip_unknown, encoding)


def read_scores(
    path: Path, works: Sequence[Work], rubric: Rubric, skip_unknown: bool = False, encoding: str | None = None
) -> Table[Verdict]:
    name_of = cache(lambda name: criterion_named(rubric, name))

    def parse(work: str, cells: Cells) -> tuple[Hashable, Verdict]:
        if (name := name_of(cells["criterion"])) is None:
            raise SansoError(_("The rubric has no criterion named {name}.", name=cells["criterion"]))
        if not (repeat := _plain_number(cells["repeat"] or "0").removesuffix(".0")).isdecimal():
            raise SansoError(_("A repeat is a whole number, not {text}.", text=cells["repeat"][:40]))
        place = work, rubric.layers[name], name, int(repeat)
        if not cells["score"] and cells["status"] in ("error", "skipped"):  # as Sanso exports them
            failed = cells["status"] == "error"
            return place, Verdict(*place, "error" if failed else "skipped", None, cells["rationale"])
        value = _value(cells["score"], rubric.scales[name], fractional=True)
        return place, Verdict(*place, "ok", value, cells["rationale"], scale=rubric.scales[name])

    return _read(path, works, (), ("repeat", "rationale", "status"), parse, skip_unknown, encoding)


def _read(
    path: Path,
    works: Sequence[Work],
    required: tuple[str, ...],
    optional: tuple[str, ...],
    parse: Callable[[str, Cells], tuple[Hashable, T]],
    skip_unknown: bool,
    encoding: str | None,
) -> Table[T]:
    required = ("work_id", "criterion", "score", *required)
    columns = (*required, *optional, "reference")
    rows = read_table(path, columns, ("work_id",), encoding)
    if missing := [name for name in required if all(name not in row.values for row in rows)]:
        raise MissingColumn(path, missing[0])
    # A reference may share an id with one of the run's own works, which then comes first.
    references = {work.id: work.key for work in works if work.reference}
    keys = references | {work.id: work.key for work in works if not work.reference}
    found: dict[Hashable, tuple[int, T]] = {}
    problems: list[tuple[int, str]] = []
    skipped = 0
    for line, values in rows:
        cells = {name: unguarded(storable(as_text(values.get(name))).strip()) for name in columns}
        is_reference = YES_NO.read(cells["reference"]) == "yes"
        key = (references if is_reference else keys).get(cells["work_id"])
        if key is None and skip_unknown and cells["work_id"]:
            skipped += 1
        elif key is None:
            problems.append((line, _("The run has no work with the id “{id}”.", id=cells["work_id"][:80])))
        else:
            try:
                slot, item = parse(key, cells)
            except SansoError as error:
                problems.append((line, str(error)))
                continue
            first, earlier = found.setdefault(slot, (line, item))
            if earlier != item:
                problems.append((line, _("It contradicts line {first}.", first=first)))
    if problems:
        raise _refusal(path, problems)
    if not found:
        raise SansoError(_("No row of {name} is about a work of this run.", name=path.name))
    return Table([item for _line, item in found.values()], skipped)


def _value(text: str, scale: Scale, fractional: bool) -> Value:
    value = scale.read(_plain_number(text) if isinstance(scale, Range) else text, fractional=fractional)
    if value is not None:
        return value
    allowed = scale.describe()
    if isinstance(scale, Range) and not fractional:
        allowed = _("{range}, in steps of {step:g}", range=allowed, step=scale.step)
    raise SansoError(_("The score “{score}” is not on the scale: {scale}.", score=text[:40], scale=allowed))


def _plain_number(text: str) -> str:
    """`3,5` and `3.5E+00` as `3.5`. Scores have no thousands, so a comma is a decimal comma."""
    try:
        return str(float(text.replace(",", ".")))
    except ValueError:
        return text


def _refusal(path: Path, problems: list[tuple[int, str]]) -> SansoError:
    lines = [
        ngettext(
            "Nothing was imported: {n} row is bad.", "Nothing was imported: {n} rows are bad.", len(problems)
        ),
        *(str(line_error(path, line, problem)) for line, problem in problems[:_EXPLAINED]),
    ]
    if others := [str(line) for line, _problem in problems[_EXPLAINED:]]:
        listed = ", ".join(others[:_LISTED]) + ", …" * (len(others) > _LISTED)
        lines.append(_("The other lines: {lines}", lines=listed))
    return SansoError("\n".join(lines))
