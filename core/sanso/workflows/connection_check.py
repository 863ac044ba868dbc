"""The connection check: one plain call, then one real judge call."""

import uuid
from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.judge import Judge
from sanso.domain.works import Work
from sanso.judging.prompt import question_for, subject_for
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.llm.request import Failure, Question, Reply, Request, Subject, is_bare_json

_WORK = Work("check", "The ferry left at dawn. Mara counted the passengers twice, and got two answers.")


class ConnectionCheck(NamedTuple):
    usable: bool
    message: str
    structured: bool = True


def check_connection(judge: Judge, provider: Provider) -> ConnectionCheck:
    plain = Request(Subject("", ""), Question("Reply with the word OK.", parameters=judge.parameters))
    outcome = _ask_afresh(provider, plain)
    if isinstance(outcome, Failure):
        return ConnectionCheck(False, _("The plain call failed. {cause}", cause=outcome.message))
    criterion = next(iter(judge.rubric.quality.criteria or judge.rubric.criteria), None)
    if criterion is None:
        return ConnectionCheck(True, _("The plain call works. Add a criterion to check a judge call too."))
    outcome = _ask_afresh(
        provider, Request(subject_for(judge, _WORK, criterion), question_for(judge, criterion))
    )
    if isinstance(outcome, Failure) and outcome.raw:
        message = _(
            "The plain call works, but the model gives no structured output. {cause}", cause=outcome.message
        )
        return ConnectionCheck(False, message, structured=False)
    if isinstance(outcome, Failure):
        return ConnectionCheck(
            False, _("The plain call works, but the judge call failed. {cause}", cause=outcome.message)
        )
    if not (provider.takes_schema and is_bare_json(outcome.text)):
        message = _("The model answers, but with no structured output. More replies may be unreadable.")
        return ConnectionCheck(True, message, structured=False)
    return ConnectionCheck(True, _("A plain call and a judge call both work."))


def _ask_afresh(provider: Provider, request: Request) -> Reply | Failure:
    key = uuid.uuid4().hex  # a cached reply would prove nothing
    try:
        return Batch(provider, {key: request}).run().outcomes[key]
    except SansoError as error:
        return Failure(str(error))
