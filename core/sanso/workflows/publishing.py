"""Handing a frozen judge to MLflow's monitoring, and checking that it scores there as it does here."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.frozen import FrozenJudge
from sanso.domain.ratings import rating_order
from sanso.domain.works import counted
from sanso.judging.publishing import instructions, obstacle, read_result
from sanso.llm.batch import Batch
from sanso.llm.request import Failure, Question, Request, Subject
from sanso.store import Store, monitoring
from sanso.store.monitoring import MlflowJudge
from sanso.store.runs import list_runs
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.models import provider_for

CHECKED_WORKS = 20


class Match(NamedTuple):
    """How often one criterion's published judge gave the score that Sanso's gave."""

    same: int
    compared: int
    errors: int
    cause: str = ""

    def __str__(self) -> str:
        parts = [_("The same score on {part:,} of {whole:,} works.", part=self.same, whole=self.compared)]
        if not self.compared:
            parts = [_("No work has both scores.")]
        if self.errors:
            parts.append(_("Errors: {n:,}. The first: {cause}", n=self.errors, cause=self.cause))
        return " ".join(parts)


@dataclass(frozen=True)
class Published:
    scorers: list[str]
    """The criteria that are registered, each under its own name."""
    left_out: dict[str, str]
    """The others, each with the reason."""
    replaced: list[str]
    """The scorers that held an earlier judge. Monitoring that runs them now runs this one."""
    matches: dict[str, Match] | None = None


class Publication:
    """What publishing a frozen judge would register. Making one changes nothing."""

    def __init__(self, store: Store, frozen: FrozenJudge) -> None:
        judge = frozen.judge
        if not judge.model.startswith("gateway:"):
            raise SansoError(
                _(
                    "MLflow monitors only with a gateway:/ model, and {name} uses {model}. "
                    "Fork it, choose a gateway endpoint, and freeze that.",
                    name=frozen.name,
                    model=judge.model,
                )
            )
        self.store, self.frozen, self.provider = store, frozen, provider_for(judge, store)
        obstacles = {name: obstacle(judge, frozen.works, name) for name in judge.rubric.layers}
        self.left_out = {name: reason for name, reason in obstacles.items() if reason}
        self.scorers = [name for name in obstacles if name not in self.left_out]
        if not self.scorers:
            reasons = " ".join(f"{name}: {reason}" for name, reason in self.left_out.items())
            raise SansoError(
                _("MLflow can run no criterion of {name}. {reasons}", name=frozen.name, reasons=reasons)
            )

    @cached_property
    def judges(self) -> list[MlflowJudge]:
        judge = self.frozen.judge
        return [MlflowJudge(judge, name, instructions(judge, name)) for name in self.scorers]

    def replaces(self, experiment_id: str) -> list[str]:
        """The published judges that would get a new version."""
        return [
            name for name, old in monitoring.changes(self.store, experiment_id, self.judges).items() if old
        ]

    def publish(self, experiment_id: str) -> Published:
        replaced = monitoring.register(self.store, experiment_id, self.judges)
        return Published(scorers=self.scorers, left_out=self.left_out, replaced=replaced)


class MatchCheck:
    """MLflow's own prompts, on some works whose scores by the frozen judge are stored."""

    def __init__(self, publication: Publication, experiment_id: str, works: int = CHECKED_WORKS) -> None:
        if works < 1:
            raise SansoError(_("Check at least one work."))
        store, judge = publication.store, publication.frozen.judge
        self._results = _evaluation_by(store, publication.frozen, experiment_id).results
        self._keys: dict[str, dict[str, str]] = {name: {} for name in publication.scorers}
        requests = {}
        for work in rating_order(counted(self._results.works))[:works]:
            fields = monitoring.recorded_fields(store, work.trace_id)
            for published in publication.judges:
                system, user, schema = published.prompt(*fields)
                read = partial(read_result, scale=judge.rubric.scales[published.name])
                request = Request(Subject(system, user), Question("", schema, judge.parameters, read))
                key = self._keys[published.name][work.key] = request.key(publication.provider.identity)
                requests[key] = request
        self.batch = Batch(publication.provider, requests)

    def run(self, progress: Progress) -> dict[str, Match]:
        self.batch.run(progress)
        return self.matches()

    def matches(self) -> dict[str, Match]:
        """Over the replies that are in."""
        outcomes, rubric = self.batch.known(), self._results.rubric
        matches = {}
        for name, keys in self._keys.items():
            scale, stored = rubric.scales[name], self._results.grids[rubric.layers[name]][name].dropna()
            same, causes = [], []
            for work, key in keys.items():
                if isinstance(outcome := outcomes.get(key), Failure):
                    causes.append(outcome.message)
                elif outcome and work in stored:
                    same.append(read_result(outcome.text, scale) == scale.value_near(stored[work]))
            matches[name] = Match(sum(same), len(same), len(causes), next(iter(causes), ""))
        return matches


def _evaluation_by(store: Store, frozen: FrozenJudge, experiment_id: str) -> Evaluation:
    """The experiment's newest by this judge, or else its baseline."""
    own = (
        run.id
        for run in list_runs(store, experiment_id)
        if run.notes.get("frozen") == frozen.name and run.size
    )
    if not (run_id := next(own, frozen.baseline)):
        raise SansoError(
            _("There are no scores by {name} to check against. Judge a run with it first.", name=frozen.name)
        )
    return open_evaluation(store, run_id)
