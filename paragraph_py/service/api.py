"""The HTTP API, and beside it an app that uses it."""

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
from paragraph_py.hosting.server import answer_for
from paragraph_py.indexing.building.excerpt import MAX_EXCERPT_PAGES
from paragraph_py.pack.sections import CHUNK, Section
from paragraph_py.retrieval import candidates
from paragraph_py.service import messages
from paragraph_py.service.allowance import Allowance
from paragraph_py.service.candidates import find_candidates, has_large_family, likeliest_relatives
from paragraph_py.service.gate import Gate, Queue, charged, read_body, refused
from paragraph_py.service.messages import Answer, Candidate, Excerpt, Health, RefusalError
from paragraph_py.service.served import Edition, OverwrittenError, Served
from paragraph_py.site.files import Site

API_VERSION = "1"
MISTAKE_COST = 10  # requests, so that a flood of nonsense, which is quick to refuse, is stopped too
MEDIA_BYTES = 4 << 20  # that count as one request
DOWNLOAD_HEADERS = {
    "Cache-Control": "private, max-age=86400, immutable",
    "X-Content-Type-Options": "nosniff",
}
PAGE_LIST = rf"^[0-9]{{1,10}}(,[0-9]{{1,10}}){{0,{MAX_EXCERPT_PAGES - 1}}}$"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """What each worker is started with."""

    packs: Sequence[Path]
    site: Site
    origins: Sequence[str]
    allowance: Allowance


class _Download(Response):
    media_type = "application/octet-stream"


def _refusals(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": messages.Refusal} for status in (403, *statuses, 429, 503)}


def _query_description() -> dict[str, Any]:
    """The body is parsed by hand, in one pass from its bytes, so FastAPI does not know of it."""
    schema = messages.Query.model_json_schema()
    schema["properties"]["views"]["items"] = schema.pop("$defs")["Points"]
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _excerpt_for(edition: Edition, found: Sequence[candidates.Candidate]) -> Excerpt:
    crowded = next((each for each in found if has_large_family(each.page)), None)
    pages = [each.page.index for each in found] + (likeliest_relatives(crowded) if crowded else [])
    return Excerpt(edition=edition.name, pages=[*dict.fromkeys(pages)], partial=bool(crowded))


def _answer(editions: Sequence[Edition], query: messages.Query) -> Answer:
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
    """Each is `async`, which keeps it on the event loop: see `Queue`."""

    def __init__(self, settings: Settings) -> None:
        self._packs, self._site = [Served(path) for path in settings.packs], settings.site
        self._queue = Queue()
        for pack in self._packs:
            pack.current()

    @contextmanager
    def _editions(self) -> Iterator[list[Edition]]:
        """The packs, to be read in a block that awaits nothing, since writers wait for it."""
        editions = [edition for pack in self._packs if (edition := pack.current())]
        # Not even the other packs are searched: the right page's look-alike might be in one.
        if len(editions) < len(self._packs):
            raise OverwrittenError
        with ExitStack() as stack:
            for edition in editions:
                stack.enter_context(edition.reading())
            yield editions

    async def search(self, request: Request) -> Response:
        """List the pages that some points may be from. The body is JSON, whatever its type says."""
        body = await read_body(request)
        await self._queue.turn()
        with self._editions() as editions, charged(request):
            answer = _answer(editions, messages.parse_query(body))
        return Response(answer.model_dump_json(), media_type="application/json")

    async def excerpt(
        self, request: Request, edition: str, pages: Annotated[str, InPath(pattern=PAGE_LIST)]
    ) -> Response:
        """A pack of these pages and their look-alikes, with their points, words and hotspots."""
        await self._queue.turn()
        indices = tuple(map(int, pages.split(",")))
        with self._editions() as editions:
            found = next((each for each in editions if each.name == edition), None)
            if not found or max(indices) >= len(found.store.pages):
                raise RefusalError(404, "No pack now served has those pages. Search again.")
            with charged(request):
                return _Download(found.excerpt(indices), headers=DOWNLOAD_HEADERS)

    async def media(self, request: Request, name: str) -> Response:
        """A picture, sound or video, by the `src` of a hotspot's action."""
        with self._editions() as editions:
            edition = next((e for e in editions if f"media.{name}" in e.store.sections), None)
            if not (edition and media_type(name)):
                raise RefusalError(404, "No pack now served has that file. Search again.")
            part = edition.media(name)
        request.scope["charge"](1 + len(part) / MEDIA_BYTES)
        headers = {**DOWNLOAD_HEADERS, "Content-Length": str(len(part))}
        chunks = self._chunks(edition, part)
        return StreamingResponse(chunks, headers=headers, media_type=_Download.media_type)

    @staticmethod
    async def _chunks(edition: Edition, part: Section) -> AsyncIterator[bytes]:
        """If the pack is written over, the answer ends short of its length, and so is not kept."""
        with suppress(OverwrittenError):
            for start in range(0, len(part), CHUNK):
                with edition.reading():
                    chunk = bytes(part.read(start, min(start + CHUNK, len(part))))
                yield chunk

    async def health(self) -> Health:
        """Whether this server can search."""
        with self._editions() as editions:
            pages = sum(len(edition.store.pages) for edition in editions)
            return Health(pages=pages, editions=[edition.name for edition in editions])

    async def file(self, request: Request, name: str) -> Response:
        found = answer_for(self._site, name, request.headers.get("if-none-match"))
        if found is None:
            raise RefusalError(404, "There is nothing at that address. See openapi.json.")
        return Response(found.body, found.status, found.headers)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, OverwrittenError):
        error = RefusalError(503, "A pack is being replaced. Try again soon.", retry_after=2)
    elif isinstance(error, PackError):
        log.error("%s", error)  # it names a path, which is not the client's business
        error = RefusalError(500, "A pack on the server is damaged. Tell its publisher.")
    elif not isinstance(error, RefusalError):
        error = RefusalError(
            422, f"pages: give 1 to {MAX_EXCERPT_PAGES} numbers, with commas between."
        )
    if error.status != 503:
        request.scope["charge"](MISTAKE_COST)
    return refused(error)


def make_app(settings: Settings) -> FastAPI:
    """One worker's application."""
    routes = _Routes(settings)
    # FastAPI's own pages of documentation load their scripts from another origin.
    app = FastAPI(title="pARagraph search", version=API_VERSION, docs_url=None, redoc_url=None)
    app.post(
        "/search",
        response_model=Answer,
        responses=_refusals(408, 413, 422),
        openapi_extra=_query_description(),
    )(routes.search)
    for path, route in (
        ("/excerpts/{edition}/{pages}", routes.excerpt),
        ("/media/{name}", routes.media),
    ):
        app.get(path, response_class=_Download, responses=_refusals(404, 422))(route)
    app.get("/health", responses=_refusals())(routes.health)
    app.api_route("/{name:path}", methods=["GET", "HEAD"], include_in_schema=False)(routes.file)
    for kind in (RefusalError, RequestValidationError, PackError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(Gate, allowance=settings.allowance, origins=settings.origins)
    # Outermost, so that a site can read why it was refused.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.origins,
        allow_methods=["GET", "POST"],
        expose_headers=["Retry-After"],
    )
    return app
