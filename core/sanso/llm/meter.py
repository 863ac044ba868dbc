"""A provider that charges every call, retries included, to a job's budget."""

from sanso.llm.providers.base import Provider, ProviderError
from sanso.llm.request import Reply, Request
from sanso.llm.running import RunningBatch


class Withheld(Exception):
    """The call was not sent: the cap is reached, or the job stopped while the call waited for room."""


class Metered:
    def __init__(self, provider: Provider, batch: RunningBatch) -> None:
        self.model, self.identity = provider.model, provider.identity
        self.capacity, self.takes_schema = provider.capacity, provider.takes_schema
        self.former_names = provider.former_names
        self._provider, self._batch = provider, batch

    async def send(self, request: Request) -> Reply:
        batch = self._batch
        if not await batch.budget.wait_for_room() or batch.stopped:
            raise Withheld
        with batch.budget.call(request, batch.price) as charge:
            try:
                reply = await self._provider.send(request)
            except ProviderError as error:
                if error.usage is not None:
                    charge(error.usage)
                raise
            charge(reply.usage)
        return reply
