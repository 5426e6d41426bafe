"""The search server's HTTP routes. It also serves the files of an app that uses them."""

import logging
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI, Request, Response
from fastapi import Path as InPath
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import StreamingResponse

from paragraph_py.content.media import media_type
from paragraph_py.errors import PackError
from paragraph_py.hosting.server import file_response
from paragraph_py.indexing.building.excerpt import MAX_EXCERPT_PAGES
from paragraph_py.pack.sections import CHUNK, Section
from paragraph_py.retrieval import candidates
from paragraph_py.service import messages
from paragraph_py.service.admission import (
    AdmissionMiddleware,
    RequestQueue,
    charge_cpu_time,
    error_response,
    read_body,
)
from paragraph_py.service.candidates import best_near_duplicates, find_candidates, is_in_large_group
from paragraph_py.service.messages import Answer, Candidate, Excerpt, Health, RequestError
from paragraph_py.service.packs import OverwrittenError, PackEdition, WatchedPack
from paragraph_py.service.rate_limit import RateLimiter
from paragraph_py.site.files import Site

API_VERSION = "1"
BAD_REQUEST_COST = 10  # in typical requests: a flood of these is quick to refuse, but must stop too
MEDIA_BYTES_PER_COST = 4 << 20  # count as one typical request
DOWNLOAD_HEADERS = {
    "Cache-Control": "private, max-age=86400, immutable",
    "X-Content-Type-Options": "nosniff",
}
PAGE_LIST = rf"^[0-9]{{1,10}}(,[0-9]{{1,10}}){{0,{MAX_EXCERPT_PAGES - 1}}}$"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerSettings:
    """What each worker is started with."""

    packs: Sequence[Path]
    site: Site
    origins: Sequence[str]
    limiter: RateLimiter


class _Download(Response):
    media_type = "application/octet-stream"


def _error_schemas(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": messages.Refusal} for status in (403, *statuses, 429, 503)}


def _query_schema() -> dict[str, Any]:
    """Describe the body of /search. We parse it in one pass, so FastAPI does not know of it."""
    schema = messages.Query.model_json_schema()
    schema["properties"]["views"]["items"] = schema.pop("$defs")["Points"]
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _excerpt_for(edition: PackEdition, found: Sequence[candidates.Candidate]) -> Excerpt:
    """Choose the pages that a client needs in order to verify one pack's candidates."""
    pages = [each.page.index for each in found]
    in_large_group = next((each for each in found if is_in_large_group(each.page)), None)
    if in_large_group:
        pages += best_near_duplicates(in_large_group)
    return Excerpt(
        edition=edition.name, pages=[*dict.fromkeys(pages)], partial=bool(in_large_group)
    )


def _answer_query(editions: Sequence[PackEdition], query: messages.Query) -> Answer:
    by_store = {edition.store: edition for edition in editions}
    found = find_candidates(list(by_store), query.views)
    return Answer(
        candidates=[
            Candidate(**vars(each.page.name), support=round(each.seeds.support, 1))
            for each in found
        ],
        excerpts=[
            _excerpt_for(by_store[store], [each for each in found if each.page.store is store])
            for store in dict.fromkeys(each.page.store for each in found)
        ],
        editions=[edition.name for edition in editions],
    )


class _Routes:
    """Each route is `async`, which keeps it on the event loop: see `RequestQueue`."""

    def __init__(self, settings: ServerSettings) -> None:
        self._packs, self._site = [WatchedPack(path) for path in settings.packs], settings.site
        self._queue = RequestQueue()
        for pack in self._packs:
            pack.current()

    @contextmanager
    def _editions(self) -> Iterator[list[PackEdition]]:
        """Yield the packs to read. The block must not await, since writers wait for it to end."""
        editions = [edition for pack in self._packs if (edition := pack.current())]
        # The other packs are not searched either: a near-duplicate in one could then win.
        if len(editions) < len(self._packs):
            raise OverwrittenError
        with ExitStack() as stack:
            for edition in editions:
                stack.enter_context(edition.guard_reads())
            yield editions

    async def search(self, request: Request) -> Response:
        """List the pages that some points may be from. The body is JSON, whatever its type says."""
        body = await read_body(request)
        await self._queue.wait_turn()
        with self._editions() as editions, charge_cpu_time(request):
            answer = _answer_query(editions, messages.parse_query(body))
        return Response(answer.model_dump_json(), media_type="application/json")

    async def excerpt(
        self, request: Request, edition: str, pages: Annotated[str, InPath(pattern=PAGE_LIST)]
    ) -> Response:
        """A pack of these pages and similar ones, with their points, words and hotspots."""
        await self._queue.wait_turn()
        indices = tuple(map(int, pages.split(",")))
        with self._editions() as editions:
            found = next((each for each in editions if each.name == edition), None)
            if not found or max(indices) >= len(found.store.pages):
                raise RequestError(404, "No pack now served has those pages. Search again.")
            with charge_cpu_time(request):
                return _Download(found.excerpt(indices), headers=DOWNLOAD_HEADERS)

    async def media(self, request: Request, name: str) -> Response:
        """A picture, sound or video, by the `src` of a hotspot's action."""
        with self._editions() as editions:
            edition = next((e for e in editions if f"media.{name}" in e.store.sections), None)
            if not (edition and media_type(name)):
                raise RequestError(404, "No pack now served has that file. Search again.")
            part = edition.media(name)
        request.scope["charge"](1 + len(part) / MEDIA_BYTES_PER_COST)
        headers = {**DOWNLOAD_HEADERS, "Content-Length": str(len(part))}
        chunks = self._chunks(edition, part)
        return StreamingResponse(chunks, headers=headers, media_type=_Download.media_type)

    @staticmethod
    async def _chunks(edition: PackEdition, part: Section) -> AsyncIterator[bytes]:
        """Yield a file's bytes. If the pack is overwritten they end early, and are not cached."""
        with suppress(OverwrittenError):
            for start in range(0, len(part), CHUNK):
                with edition.guard_reads():
                    chunk = bytes(part.read(start, min(start + CHUNK, len(part))))
                yield chunk

    async def health(self) -> Health:
        """Whether this server can search."""
        with self._editions() as editions:
            pages = sum(len(edition.store.pages) for edition in editions)
            return Health(pages=pages, editions=[edition.name for edition in editions])

    async def file(self, request: Request, name: str) -> Response:
        found = file_response(self._site, name, request.headers.get("if-none-match"))
        if found is None:
            raise RequestError(404, "There is nothing at that address. See openapi.json.")
        return Response(found.body, found.status, found.headers)


async def _handle_error(request: Request, error: Exception) -> Response:
    if isinstance(error, OverwrittenError):
        error = RequestError(503, "A pack is being replaced. Try again soon.", retry_after=2)
    elif isinstance(error, PackError):
        log.error("%s", error)  # it names a path, which the client must not see
        error = RequestError(500, "A pack on the server is damaged. Tell its publisher.")
    elif not isinstance(error, RequestError):
        error = RequestError(
            422, f"pages: give 1 to {MAX_EXCERPT_PAGES} numbers, with commas between."
        )
    if error.status != 503:
        request.scope["charge"](BAD_REQUEST_COST)
    return error_response(error)


def make_app(settings: ServerSettings) -> FastAPI:
    """Return one worker's ASGI application."""
    routes = _Routes(settings)
    # FastAPI's own pages of documentation load their scripts from another origin.
    app = FastAPI(title="pARagraph search", version=API_VERSION, docs_url=None, redoc_url=None)
    app.post(
        "/search",
        response_model=Answer,
        responses=_error_schemas(408, 413, 422),
        openapi_extra=_query_schema(),
    )(routes.search)
    for path, route in (
        ("/excerpts/{edition}/{pages}", routes.excerpt),
        ("/media/{name}", routes.media),
    ):
        app.get(path, response_class=_Download, responses=_error_schemas(404, 422))(route)
    app.get("/health", responses=_error_schemas())(routes.health)
    app.api_route("/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)(routes.file)
    for kind in (RequestError, RequestValidationError, PackError):
        app.add_exception_handler(kind, _handle_error)
    app.add_middleware(AdmissionMiddleware, limiter=settings.limiter, origins=settings.origins)
    # Outermost, so that a site can read why it was refused.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        expose_headers=["Retry-After"],
    )
    return app
