"""The addresses for a request under /api/."""

from django.http import HttpRequest
from django.urls import include, path
from ninja import NinjaAPI
from ninja.operation import Operation
from ninja.renderers import BaseRenderer
from pydantic_core import to_json

from blindtaste.http_api import errors, jobs, people, running, studies, tables


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Generated clients name their methods by it, so it must not depend on the module."""
        return operation.view_func.__name__


class Renderer(BaseRenderer):
    """As the commands print it. Django's encoder would cut times to milliseconds."""

    media_type = "application/json"

    def render(self, request: HttpRequest, data: object, *, response_status: int) -> bytes:
        return to_json(data)


api = Api(
    title="blindtaste",
    version="1",
    description="Blind taste tests for recommender systems.",
    renderer=Renderer(),
    urls_namespace="api",
    docs_url=None,  # ninja's page would load its scripts from another site
)
errors.handle_in(api)
for module in [studies, running, people, tables, jobs]:
    api.add_router("", module.router)

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("api/v1/", api.urls),
    path("", include("blindtaste.urls")),  # so that the functions behind the API can name a page
]
