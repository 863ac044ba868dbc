"""Draft: a first rubric from reference works, people's comments or a sentence on the goal."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal, TypeAlias, get_args

from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.base.progress import Progress
from sanso.domain.drafted import Drafted, Passage
from sanso.domain.judge import Judge
from sanso.domain.links import EVERY_REQUIREMENT, are_thumbs
from sanso.domain.quotes import locate
from sanso.domain.ratings import Rating, with_tuned_on
from sanso.domain.rubric import LAYERS, Layer, Rubric
from sanso.domain.works import Work, is_japanese
from sanso.judging.authoring import Facts, draft_request, read_draft
from sanso.llm.batch import Batch, Estimate
from sanso.llm.providers import Provider
from sanso.llm.request import Failure
from sanso.workflows import cases
from sanso.workflows.annotations import Annotations

Material: TypeAlias = Literal["references", "feedback"]

MOST_REFERENCES, MOST_RATED = 6, 30
_LONGEST_REFERENCE, _LONGEST_RATED, _ROOM_FOR_RATED = 6000, 2000, 60_000


class Drafter:
    """One call. It writes nothing. Without `material` it reads whatever the run has."""

    def __init__(
        self,
        annotations: Annotations,
        judge: Judge,
        provider: Provider,
        *,
        material: Collection[Material] | None = None,
        goal: str = "",
        attempt: int = 0,
    ) -> None:
        self.annotations, self.goal = annotations, goal.strip()
        wanted = get_args(Material) if material is None else material
        self.references = references_in(annotations) if "references" in wanted else []
        self.rated = rated_in(annotations) if "feedback" in wanted else {}
        if material and "references" in material and not self.references:
            raise SansoError(_("This run has no reference works to draft from."))
        if material and "feedback" in material and not self.rated:
            raise SansoError(_("This run has no ratings or comments to draft from."))
        if not (self.references or self.rated or self.goal):
            raise SansoError(
                _("Say in a sentence what a good text does, or add reference works or feedback.")
            )
        judge = replace(judge, rubric=Rubric())  # the new rubric has none of the old one's context
        notes = [rating.note for ratings in self.rated.values() for rating in ratings if rating.note]
        sample = self.goal or " ".join(notes) or next(iter([*self.references, *self.rated])).text
        self.language = "ja" if is_japanese(sample) else "en"
        request = draft_request(
            goal=self.goal,
            inputs=sorted(judge.chosen_inputs),
            references=[cases.shown(judge, work, _LONGEST_REFERENCE) for work in self.references],
            rated=self._cases(judge),
            language=self.language,
            parameters=judge.parameters,
            attempt=attempt,
        )
        self.batch = Batch.of(provider, [request])

    @property
    def estimate(self) -> Estimate:
        return self.batch.estimate()

    def draft(self, progress: Progress) -> Drafted:
        (reply,) = self.batch.run(progress).outcomes.values()
        if isinstance(reply, Failure):
            raise SansoError(reply.message)
        task, criteria = read_draft(reply.text)
        data: dict[str, Any] = {"language": self.language, "task": task}
        for layer in LAYERS:
            if own := {c.name: {"text": c.text, "label": c.label} for c in criteria if c.layer == layer}:
                data[layer] = {"scale": _scale(layer, self.language), "criteria": own}
        rubric = with_tuned_on(Rubric.from_data(data), self.rated)
        sources = {c.name: list(filter(None, map(self._passage, c.sources))) for c in criteria}
        return Drafted(rubric, sources, self._links(rubric))

    def _cases(self, judge: Judge) -> list[Facts]:
        """Comments first, and each kind of answer in turn, so that the model also sees what people accept."""
        commented_first = sorted(self.rated, key=lambda work: not any(r.note for r in self.rated[work]))
        chosen: list[Facts] = []
        room = _ROOM_FOR_RATED
        for work in cases.in_turns(commented_first, lambda work: str(self.rated[work][0].value))[:MOST_RATED]:
            by_name = defaultdict(list)
            for rating in self.rated[work]:
                by_name[rating.criterion].append(rating)
            said = {f"People, on {name}": cases.said_by(ratings) for name, ratings in by_name.items()}
            chosen.append(cases.shown(judge, work, _LONGEST_RATED) | said)
            if (room := room - sum(map(len, chosen[-1].values()))) < 0:
                break
        return chosen

    def _passage(self, quote: str) -> Passage | None:
        """Only words that are really in the material are shown as a criterion's source."""
        for work, ratings in self.rated.items():
            if any(locate(quote, rating.note) for rating in ratings):
                return Passage("comment", work.label, quote)
        for work in (*self.references, *self.rated):
            if locate(quote, work.text):
                return Passage("passage", work.label, quote)
        return Passage("goal", "", quote) if locate(quote, self.goal) else None

    def _links(self, rubric: Rubric) -> dict[str, str]:
        """The requirements were drafted to fail what got a thumb down, so the thumbs can test them."""
        if not (self.rated and rubric.requirement.criteria):
            return {}
        unused = self.annotations.placed(rubric).unused
        thumbs = [name for name in unused if are_thumbs(self.annotations.values_of(name))]
        # Of several kinds of thumbs, only a person knows which is about the whole text.
        return {thumbs[0]: EVERY_REQUIREMENT} if len(thumbs) == 1 else {}


def references_in(annotations: Annotations) -> list[Work]:
    held_out = annotations.held_out  # in a run of references alone, those are among them
    return [work for work in annotations.works if work.reference and work.key not in held_out][
        :MOST_REFERENCES
    ]


def rated_in(annotations: Annotations) -> dict[Work, list[Rating]]:
    """The tuning works that have feedback under any name. The held-out ones are left to test the rubric."""
    by_work, held_out = defaultdict(list), annotations.held_out
    for rating in annotations.ratings:
        if rating.work not in held_out:
            by_work[rating.work].append(rating)
    return {work: by_work[work.key] for work in cases.measured_works(annotations.works, by_work)}


def _scale(layer: Layer, language: str) -> str:
    with speaking(language):
        return {
            "requirement": "",
            "quality": _(
                "1: the aspect fails badly enough to get in the reader's way.\n"
                "2: it partly works, but a large weakness spoils it.\n"
                "3: it works. This is the ordinary finished level.\n"
                "4: it works strongly. Name two or more things in the text that reinforce each other.\n"
                "5: it is outstanding.\n"
                "Judge only this criterion's aspect, and apply only its own caps."
            ),
            "diagnostic": _("Describe a trait from 1 (very low) to 5 (very high), without praise or blame."),
        }[layer]
