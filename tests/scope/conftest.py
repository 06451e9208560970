from tests.material.conftest import checkout, project, pull  # noqa: F401
from tests.support.github.fixtures import hub  # noqa: F401
