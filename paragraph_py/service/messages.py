"""The API's requests and responses. These models also make its OpenAPI description."""

from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from paragraph_py.browser.query import MAX_POINTS, MAX_VIEWS
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import KEYS, Keypoints

MAX_REQUEST_BYTES = 512 << 10  # room for the most points allowed, with 17 digits to each number
# A view is searched through a grid whose cells are a few sigmas wide, so this bounds its memory.
MAX_EXTENT = 8192  # sigmas; a frame is about 500 across
MIN_SIZE, MAX_SIZE = 1e-3, 1e9  # of any length or area, so that their products stay finite
MAX_NAME_SHOWN = 40  # characters of a field's name, in an error message

_Size = Annotated[float, Field(ge=MIN_SIZE, le=MAX_SIZE)]
_Coordinate = Annotated[float, Field(ge=0, le=MAX_SIZE)]
_Code = Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
_COLUMN = Field(max_length=MAX_POINTS, fail_fast=True)


class RequestError(Exception):
    """A request is refused, with this HTTP status and this message."""

    def __init__(self, status: int, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.status, self.detail = status, detail
        self.headers = {"Retry-After": str(retry_after)} if retry_after else {}


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Points(_Strict):
    """One picture's blobs of ink at one blur, or its keypoints. All lengths are in one unit."""

    sigma: _Size = Field(description="The blur that ran letters together into these blobs.")
    x: Annotated[list[_Coordinate], _COLUMN] = Field(description="Centroids, from the left.")
    y: Annotated[list[_Coordinate], _COLUMN] = Field(description="Centroids, from the top.")
    area: Annotated[list[_Size], _COLUMN] = Field(description="In the square of the unit.")
    thorough: bool = Field(False, description="Try more keys: for a few lines, or a poor view.")
    codes: Annotated[list[_Code], _COLUMN] = Field(
        [],
        description="Only for keypoints: the code and the weak bits of each, in hexadecimal.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not len(self.x) == len(self.y) == len(self.area):
            raise ValueError("x, y and area differ in length")
        if len(self.codes) not in (0, len(self.x)):
            raise ValueError("x and codes differ in length")
        if max(self.x + self.y, default=0) > MAX_EXTENT * self.sigma:
            raise ValueError(f"a point lies beyond {MAX_EXTENT} times sigma")
        return self

    def to_blob_set(self) -> BlobSet:
        """Return the points as the engine takes them, with sigma as their unit."""
        xy, areas = np.column_stack([self.x, self.y]), np.array(self.area)
        blobs = Blobs(xy, areas, self.sigma)
        if self.codes:
            words = np.frombuffer(bytes.fromhex("".join(self.codes)), "<u4").reshape(len(xy), -1)
            blobs = Keypoints(
                xy, areas, self.sigma, codes=words[:, :-KEYS], weak_bits=words[:, -KEYS:]
            )
        blobs = blobs.scaled(1 / self.sigma)
        return BlobSet(blobs, tuple(blobs.xy.max(axis=0, initial=0).tolist()))


class Query(_Strict):
    """One frame's points at several scales, tried in turn until one clearly leads to a page."""

    views: list[Points] = Field(min_length=1, max_length=MAX_VIEWS, fail_fast=True)


class Candidate(BaseModel):
    """A page with which some of the points agree. It may well be the wrong page."""

    document: str
    page: int = Field(description="In the document, from 1.")
    label: str
    support: float = Field(description="Roughly, the points that agree. Only good for ranking.")


class Excerpt(BaseModel):
    """A small pack with which to verify candidates: `GET excerpts/{edition}/{pages}`."""

    edition: str
    pages: list[int] = Field(description="Numbers in the pack, from 0; join them with commas.")
    partial: bool = Field(description="It lacks some near-duplicates, so it suits only this view.")


class Answer(BaseModel):
    """Candidates, best first. Only the picture's pixels can tell whether any is the page."""

    candidates: list[Candidate]
    excerpts: list[Excerpt]
    editions: list[str] = Field(description="Of the packs now served; other excerpts are stale.")


class Health(BaseModel):
    """The server has opened every pack."""

    status: str = "ok"
    pages: int
    editions: list[str] = Field(description="One a pack. It changes when the pack does.")


class Refusal(BaseModel):
    """Why a request was refused, and what to do."""

    detail: str


def parse_query(body: bytes) -> Query:
    """Parse a request's JSON. Raises `RequestError` with the first mistake in it."""
    try:
        return Query.model_validate_json(body)
    except ValidationError as error:
        mistake = error.errors(include_url=False, include_input=False)[0]
        field = ".".join(str(part)[:MAX_NAME_SHOWN] for part in mistake["loc"]) or "The request"
        raise RequestError(422, f"{field}: {mistake['msg']}. See openapi.json.") from error
