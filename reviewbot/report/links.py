"""Links to evidence, by commit."""

from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import quote

from reviewbot.material.design.prose import dialect
from reviewbot.model.disclosure import ANSWERS, DESCRIPTION, NOTE, Material


@dataclass(frozen=True)
class Links:
    repository_url: str = ""
    commit: str = ""
    log_folder: str = ""
    log_commit: str = ""  # decisions are read from the base
    staged: tuple[str, ...] = ()  # but these from the head, wherever they are

    def for_material(self, material: Material) -> Self:
        if not (scope := material.scope):
            return self
        staged = tuple(file.path for file in material.files if file.kind != "lookup")
        return replace(self, log_folder=scope.log_folder, log_commit=scope.log_commit, staged=staged)

    def at(self, commit: str) -> Self:
        return replace(self, commit=commit or self.commit)

    def file(self, path: str, line: int | None = None) -> str:
        """Empty at a terminal, and for what is no file of the repository under that name."""
        if not (self.repository_url and self.commit) or path in (NOTE, ANSWERS, DESCRIPTION) or "[REDACTED:" in path:
            return ""
        in_log = path.removeprefix("./").startswith(f"{self.log_folder}/") and path not in self.staged
        commit = self.log_commit if in_log and self.log_commit else self.commit
        url = f"{self.repository_url}/blob/{commit}/{quote(path.removeprefix('./'), errors='replace')}"
        return f"{url}{'?plain=1' if dialect(path) else ''}#L{line}" if line else url
