from tests.support.github.fixtures import hub, story  # noqa: F401
