"""A provider that charges every call, retries included, to a job's budget."""

from sanso.llm.job import Job
from sanso.llm.providers.base import Provider, ProviderError
from sanso.llm.request import Reply, Request


class Withheld(Exception):
    """The call was not sent: the cap is reached, or the job stopped while the call waited for room."""


class Metered:
    def __init__(self, provider: Provider, job: Job) -> None:
        self.model, self.answerer = provider.model, provider.answerer
        self.capacity, self.takes_schema = provider.capacity, provider.takes_schema
        self._provider, self._job = provider, job

    async def send(self, request: Request) -> Reply:
        job = self._job
        if not await job.budget.wait_for_room() or job.stopped:
            raise Withheld
        with job.budget.call(request, job.price) as charge:
            try:
                reply = await self._provider.send(request)
            except ProviderError as error:
                if error.usage is not None:
                    charge(error.usage)
                raise
            charge(reply.usage)
        return reply
