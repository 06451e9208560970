"""A way to a model, as requests and reports name it."""

from reviewbot.value import Value

AGENT = "your agent"  # the user's own, as the defender


class Route(Value):
    """A channel that may be used, and the maker of the model behind it."""

    name: str
    vendor: str
    model: str = ""  # empty only for a user's own program or agent, and in what earlier releases stored
    confined: bool = True  # reviewbot starts it, so it sees only what it is sent
    host: str = ""  # where the material goes, if that is not the vendor's own service

    @property
    def is_agent(self) -> bool:
        return self.name == AGENT and not self.confined
