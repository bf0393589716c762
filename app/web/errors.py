"""Every error as JSON with a `detail`, or as a page when a browser went looking for one."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from sqlalchemy.exc import InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from app.db.database import cause_of
from app.refusal import Refusal, explain
from app.web.render import page

STATUS = {
    "signed_out": 401,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "invalid": 422,
    "rate_limited": 429,
    "busy": 503,
    "paused": 503,
}
logger = logging.getLogger("euchre")


class Problem(BaseModel):
    detail: str


def problem(request: Request, status: int, detail: str) -> Response:
    if "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api"):
        return page(request, "problem.html", None, status=status, detail=detail, code=status)
    return JSONResponse({"detail": detail}, status)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case Refusal():
            return problem(request, STATUS.get(error.code, 409), error.message)
        case RequestValidationError():
            return problem(request, 422, explain(list(error.errors())))
        case ClientDisconnect():
            return problem(request, 400, "The request was cut short.")
        case HTTPException():
            response = problem(request, error.status_code, error.detail)
            response.headers.update(error.headers or {})
            return response
    logger.warning("The database failed a request: %s", cause_of(error))
    return problem(request, 503, "The database is away. Please try again in a moment.")


async def _apologise(request: Request, _error: Exception) -> Response:
    return problem(request, 500, "Something went wrong on the server.")


def handle_errors(app: FastAPI) -> None:
    # PostgreSQL calls it internal when it is read-only, or has ended a stalled transaction.
    outages = (OperationalError, InterfaceError, InternalError, PoolTimeout)
    for kind in (Refusal, RequestValidationError, HTTPException, ClientDisconnect, *outages):
        app.add_exception_handler(kind, _answer)
    app.add_exception_handler(Exception, _apologise)
