"""Links to evidence, by commit."""

from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.material.disclosure import DESCRIPTION, NOTE
from reviewbot.material.prose import dialect


@dataclass(frozen=True)
class Links:
    repository_url: str = ""
    commit: str = ""

    def file(self, path: str, line: int | None = None) -> str:
        """Empty at a terminal, and for what is no file of the repository under that name."""
        if not (self.repository_url and self.commit) or path in (NOTE, DESCRIPTION) or "[REDACTED:" in path:
            return ""
        url = f"{self.repository_url}/blob/{self.commit}/{quote(path.removeprefix('./'), errors='replace')}"
        return f"{url}{'?plain=1' if dialect(path) else ''}#L{line}" if line else url
