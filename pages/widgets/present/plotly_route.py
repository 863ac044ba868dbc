"""The address from which the shown report fetches Plotly."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from sanso.views.report import PLOTLY_ADDRESS


def _script(_request: Request) -> Response:
    from sanso.views.report.document import plotly_source  # the server must start without waiting for this

    forever = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(plotly_source(), headers=forever, media_type="text/javascript")


# The report links to it relatively, so it answers under any `server.baseUrlPath`.
ROUTE = Route(f"/{{base:path}}{PLOTLY_ADDRESS}", _script)
