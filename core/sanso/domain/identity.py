"""Which model really answers under a name."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class ModelIdentity:
    """It leaves out the address of MLflow, since one MLflow can be reached under several."""

    name: str
    """Behind a gateway endpoint, `PROVIDER/MODEL` for each model that it points to."""
    server: str = ""
    """The base URL of a server that is called directly. Two servers may mean anything by one name."""
    revision: str = ""
    """Of local weights."""
    routing: str = ""
    """Which of an endpoint's several models are meant to answer, and their shares of the calls."""

    @property
    def answering(self) -> str:
        return self.routing or self.name

    def matches(self, other: "ModelIdentity") -> bool:
        """Routing that one of the two did not record is no difference."""
        if self.routing and other.routing:
            return self == other
        return replace(self, routing="") == replace(other, routing="")

    def __str__(self) -> str:
        """Cache keys and saved prices hold this text, so its form must not change."""
        if self.server:
            return f"{self.name} at {self.server}"
        if self.routing:
            return f"{self.name} → {self.routing}"
        return f"{self.name}@{self.revision}" if self.revision else self.name
