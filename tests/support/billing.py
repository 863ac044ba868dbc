"""A prompt cache that works only up to marks, billed as Anthropic and OpenAI document theirs."""

SHORTEST = 1024
WRITE, READ = 1.25, 0.1


class MarkedCache:
    """`field` is `cache_control` for Claude, and `prompt_cache_breakpoint` for GPT-5.6 and later."""

    def __init__(self, field):
        self.field, self.billed, self.uncached = field, 0, 0
        self._written = set()

    def bill(self, body):
        """When a call arrives. Gives what to `keep` once it has been answered. A token is four characters."""
        text, ends = "", []
        for message in body["messages"]:
            content = message["content"]
            for part in [{"text": content}] if isinstance(content, str) else content:
                text += part["text"]
                if self.field in part:
                    ends.append(len(text))
        is_explicit = body.get("prompt_cache_options", {}).get("mode") == "explicit"
        if self.field == "prompt_cache_breakpoint" and not is_explicit:
            ends.append(len(text))
        schema = str(body.get("response_format"))
        prefixes = {hash((schema, text[:end])): end / 4 for end in ends if end / 4 >= SHORTEST}
        read = max((size for key, size in prefixes.items() if key in self._written), default=0)
        marked = max(prefixes.values(), default=0)
        self.billed += READ * read + WRITE * (marked - read) + len(text) / 4 - marked
        self.uncached += len(text) / 4
        return prefixes

    def keep(self, prefixes):
        self._written.update(prefixes)
