"""Opening a project's scope, and asking it as a seat would."""

import random
import string
from collections import Counter

from reviewbot.config import Config
from reviewbot.material.git import Entry
from reviewbot.material.notebooks import as_source
from reviewbot.material.redaction import Redactor
from reviewbot.material.scope import Lookup, ScopeFiles, open_scope
from reviewbot.material.scope.loading import ScopeFile
from reviewbot.material.stage import numbered
from reviewbot.model.disclosure import Scope

ROOM = 60_000


def offered(project, *globs, config=None, source=None, staged=()):
    config = Config(**config or {})
    return open_scope(source or project.source(), globs, config, Redactor(config.redaction), staged=staged)


def loaded(project, *globs, **options):
    library = offered(project, *globs, **options)
    library.load()
    return library


class _InMemory:
    def texts(self, files, _: Counter):
        return ((name, as_source(name, file.entry.blob)) for name, file in files.items())


def holding(texts, changed=(), config=None):
    """A loaded library without git behind it, for tests of the answers alone."""
    files = {name: ScopeFile(Entry(name, blob=text), is_changed=name in changed) for name, text in texts.items()}
    library = ScopeFiles(Scope(), files, (), _InMemory(), Redactor(Config(**config or {}).redaction), "")
    library.load()
    return library


def ask(library, kind, text, within="", lines=None, sent=None, room=ROOM):
    return library.answer(Lookup(kind, text, within, lines), sent or {}, room)


def served(found):
    return {file.path: numbered(file) for file in found.files}


def ranges(found):
    return {file.path: file.ranges for file in found.files}


def token(seed):
    return "ghp_" + "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=36))
