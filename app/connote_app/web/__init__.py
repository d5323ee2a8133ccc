"""The explorer: a static page that asks the public routes, as any other client would."""

from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

# Trusted Types make the browser itself refuse any string as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-cache",  # Modules of two releases must never mix.
}


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **named: Any) -> Response:
        response = super().file_response(*arguments, **named)
        response.headers.update(_HEADERS)
        return response


def mount_explorer(api: FastAPI) -> None:
    files = _Files(directory=Path(__file__).with_name("static"))

    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    api.add_route("/", page, include_in_schema=False)
    api.mount("/static", files)
