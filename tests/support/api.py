"""The HTTP API in the test's own process, and studies whose lists a product posts."""

import httpx
from django.test import Client as DjangoClient

from blindtaste.client import Client
from tests.support.jobs import run_jobs
from tests.support.studies import ALGORITHMS, SHELF


def token_of(user, **limits):
    from surveys.models import Token

    return Token(user=user, **limits).issue()


def forward(request):
    """Also does a worker's part, whenever the answer is that one is needed."""
    response = DjangoClient().generic(
        request.method,
        request.url.raw_path.decode(),
        request.read(),
        request.headers.get("Content-Type", ""),
        headers={"Authorization": request.headers["Authorization"]},
    )
    if response.status_code == 202:
        run_jobs()
    return httpx.Response(
        response.status_code, headers=list(response.items()), content=response.getvalue()
    )


def client_with(secret):
    client = Client("http://testserver", secret, patience=60)
    client.http = httpx.Client(
        base_url=client.http.base_url,
        headers=client.http.headers,
        transport=httpx.MockTransport(forward),
    )
    return client


def posted(arms=1, **content):
    """The options for a `StudyMaker`."""
    algorithms = [{"name": name, "lists": "api"} for name in ALGORITHMS[:arms]]
    return {"people": 0, "arms": arms, "algorithms": algorithms} | content


def lists(arms=1, length=4):
    return {
        name: list(range(SHELF * arm, SHELF * arm + length))
        for arm, name in enumerate(ALGORITHMS[:arms], 1)
    }
