"""Links to files, by commit."""

from dataclasses import dataclass
from urllib.parse import quote

from reviewbot.material.design.prose import dialect
from reviewbot.material.notebooks import is_notebook
from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE


@dataclass(frozen=True)
class Links:
    repository_url: str = ""
    commit: str = ""

    def file(self, path: str, lines: range | None = None, commit: str = "") -> str:
        """Empty at a terminal, and for what is no file of the repository under that name."""
        commit = commit or self.commit
        if not (self.repository_url and commit) or path in (NOTE, ANSWERS, DESCRIPTION) or "[REDACTED:" in path:
            return ""
        url = f"{self.repository_url}/blob/{commit}/{quote(path.removeprefix('./'), errors='replace')}"
        if not lines or is_notebook(path):  # whose lines are counted in its cells' source
            return url
        return f"{url}{'?plain=1' if dialect(path) else ''}#L{lines[0]}" + (f"-L{lines[-1]}" if lines[1:] else "")
