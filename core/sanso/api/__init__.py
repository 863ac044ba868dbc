"""The public functions, by feature. The command line is a thin layer over them."""

from sanso.api.authoring import draft, improve
from sanso.api.calibrating import (
    agreement,
    check_references,
    expect,
    export_ratings,
    export_scores,
    import_ratings,
    import_scores,
    link,
    ratings,
)
from sanso.api.checking import health, probe
from sanso.api.comparing import compare, compare_versions, freeze, generate, notebook_rubric, scorers
from sanso.api.judging import import_works, judge, scores
from sanso.api.models import check_model, clear_cache, set_price
from sanso.api.publishing import publish
from sanso.api.reporting import report
from sanso.api.selecting import fields, select
from sanso.base.errors import SansoError
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work

__all__ = [
    "Rubric",
    "SansoError",
    "Work",
    "agreement",
    "check_model",
    "check_references",
    "clear_cache",
    "compare",
    "compare_versions",
    "draft",
    "expect",
    "export_ratings",
    "export_scores",
    "fields",
    "freeze",
    "generate",
    "health",
    "import_ratings",
    "import_scores",
    "import_works",
    "improve",
    "judge",
    "link",
    "notebook_rubric",
    "probe",
    "publish",
    "ratings",
    "report",
    "scorers",
    "scores",
    "select",
    "set_price",
]
