"""The earlier turns of each trace's session, wherever in the experiment they are."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sanso.domain.runs import PickedFields
from sanso.domain.works import Work, as_text, default_inputs, user_turns
from sanso.store.connection import Store
from sanso.store.messages import Turn
from sanso.store.readings import Reading, read_spans
from sanso.store.records import Record, reader


class Exchange(NamedTuple):
    start: tuple[int, int]
    trace_id: str
    source_run: str
    asked: str
    replied: str


class Sessions:
    def __init__(self, store: Store, experiment_id: str, picked: PickedFields | None = None) -> None:
        self._store, self._experiment_id, self._picked = store, experiment_id, picked
        self._exchanges: dict[str, dict[str, Exchange]] = defaultdict(dict)

    def learn(self, readings: Sequence[tuple[Record, Reading]]) -> None:
        """Take in these traces, and fetch all that came before them in their sessions."""
        latest: dict[str, int] = {}
        for info, reading in readings:
            if info.session:
                self._add(info, reading)
                latest[info.session] = max(info.time_ms, latest.get(info.session, 0))
        if not latest:
            return
        records = reader(self._store)
        others = {
            info.trace_id: info
            for info in records.in_sessions(self._experiment_id, list(latest))
            if info.time_ms <= latest[info.session]
            and info.trace_id not in self._exchanges[info.session]
            and not info.is_a_scorers
        }
        for trace_id, spans in records.spans(list(others.values())):
            self._add(others[trace_id], read_spans(spans, self._picked))

    def history(self, info: Record, reading: Reading) -> list[Turn]:
        """Empty for a first turn, and for a request that holds the conversation itself."""
        known = self._exchanges[info.session]
        this = known[info.trace_id]
        earlier = _without_replays(this, sorted(each for each in known.values() if each.start < this.start))
        given = [turn for value in reading.inputs.values() for turn in user_turns(value)]
        if this.asked in given:
            given.remove(this.asked)
        if all(each.asked in given for each in earlier):
            return []
        turns = ((("user", each.asked), ("assistant", each.replied)) for each in earlier)
        return [{"role": role, "content": text} for pair in turns for role, text in pair if text]

    def _add(self, info: Record, reading: Reading) -> None:
        work = Work("", "", reading.inputs, kinds=reading.kinds)
        fields = (name for name in default_inputs([work]) if not work.is_evidence(name))
        asked = work.question or "\n".join(f"{name}: {as_text(work.inputs[name])}" for name in fields)
        self._exchanges[info.session][info.trace_id] = Exchange(
            start=(info.time_ms, reading.start),
            trace_id=info.trace_id,
            source_run=info.trace_metadata.get("mlflow.sourceRun", ""),
            asked=asked or "(not recorded)",
            replied=reading.text or "",
        )


def _without_replays(this: Exchange, earlier: Iterable[Exchange]) -> list[Exchange]:
    """A script that plays one conversation to each version often gives it the same session id each time.

    Another run that opens the session as this one does is such a replay, and not its past.
    """
    exchanges = list(earlier)
    openings = {each.source_run: each.asked for each in reversed([*exchanges, this])}
    replays = {run for run, asked in openings.items() if run and asked == openings[this.source_run]}
    return [
        each for each in exchanges if each.source_run == this.source_run or each.source_run not in replays
    ]
