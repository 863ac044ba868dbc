"""The order of calls that leaves a provider the least to read outside its prefix cache."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sanso.llm.request import Request


def prefix_order(requests: Mapping[str, Request], width: int) -> Iterator[str]:
    """The keys: one call per work and schema, then one per work and group of questions, then the rest.

    It goes `width` works at a time, so prefixes are still warm and works finish steadily.
    """
    by_subject: dict[str, list[str]] = defaultdict(list)
    for key, request in requests.items():
        by_subject[request.subject.digest].append(key)
    subjects = list(by_subject.values())
    for start in range(0, len(subjects), width):
        first, second, rest = list[str](), list[str](), list[str]()
        for keys in subjects[start : start + width]:
            schemas, groups = set(), set()
            for key in keys:
                question = requests[key].question
                if id(question.schema) not in schemas:
                    first.append(key)
                else:
                    (rest if question.group in groups else second).append(key)
                schemas.add(id(question.schema))
                groups.add(question.group)
        yield from first + second + rest
